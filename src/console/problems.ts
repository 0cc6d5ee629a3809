export const OFFLINE = 'The sidecar does not answer. Is "zonegate serve" running?';

const CLOCKS = "The sidecar's clock differs too much from the time that this page was given. Set it, and try again.";

/** The API speaks to programs, of tokens and claims. */
const PLAIN_WORDS: [detail: RegExp, words: string][] = [
  [/^The bearer token has expired/, 'Your session has expired'],
  [/^The bearer token was revoked/, 'Your session was revoked'],
  [/^The bearer token/, 'This sidecar does not know your session'],
  [/is not an enrolled key|its key was revoked/, "This browser's key has been revoked, so nothing was signed."],
  [/^The signed token is refused: it has expired|^exp: /, CLOCKS],
  [/^The key \S+ signs only what/, 'What you were shown has changed, so nothing was signed. Look at it again.'],
  [/^The key \S+ signs /, "This browser's key may not sign that. Use your terminal."],
];

export function inPlainWords(detail: string): string {
  return PLAIN_WORDS.find(([pattern]) => pattern.test(detail))?.[1] ?? detail;
}
