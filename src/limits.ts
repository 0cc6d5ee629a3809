/** Every stated limit on input. `docs/api.md` lists them for users. */
export const limits = {
  checkBytes: 4 * 1024 * 1024,
  eventBytes: 16 * 1024 * 1024,
  requestsPerSecond: 50_000,
  userMessageChars: 1024 * 1024,
  eventsPerCheck: 100,
  nameChars: 256,
  argumentDepth: 64,
  targetsPerCall: 1000,
  bareHostsPerCall: 50_000,
  urlChars: 16_384,
  pathChars: 4096,
  identifierChars: 1024,
  commandChars: 2 * 1024 * 1024,
  commandDepth: 32,
  rulesPerGrant: 1000,
  sessionDepth: 32,
} as const;
