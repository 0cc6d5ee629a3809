/** Every stated limit on input. `docs/api.md` lists them for users. */
export const limits = {
  checkBytes: 4 * 1024 * 1024,
  eventBytes: 16 * 1024 * 1024,
  /** Of the large bodies that are arriving, waiting or being read. One token leaves room for another's largest. */
  heldBytes: 52 * 1024 * 1024,
  heldBytesPerToken: 36 * 1024 * 1024,
  /** Of both, so much is kept for bodies of up to a quarter of it. */
  heldBytesKept: 4 * 1024 * 1024,
  /** Of JSON. Each takes a hundred bytes or more, and nothing can stop the parser. */
  valuesPerEvent: 1_000_000,
  /** Any other body is parsed on the main thread. */
  valuesPerBody: 200_000,
  /** A client gives up on a check after ten seconds. */
  largeCheckWaitMilliseconds: 5000,
  threadJobMilliseconds: 60_000,
  threadBytes: 512 * 1024 * 1024,
  /** Larger arguments and events are read on another thread. */
  mainThreadChars: 32 * 1024,
  requestsPerSecond: 50_000,
  userMessageChars: 1024 * 1024,
  eventsPerCheck: 100,
  agentPatterns: 200,
  nameChars: 256,
  argumentDepth: 64,
  targetsPerCall: 1000,
  /** A script has several on each line. */
  targetsPerScript: 5000,
  tentativeTargetsPerCall: 50_000,
  undeclaredWordsPerCall: 1000,
  urlChars: 16_384,
  pathChars: 4096,
  identifierChars: 1024,
  commandChars: 2 * 1024 * 1024,
  commandDepth: 32,
  commandMilliseconds: 3000,
  rulesPerGrant: 1000,
  sessionDepth: 32,
  limitsPerSession: 10,
  rulesPerLimit: 100,
  factChars: 4096,
} as const;
