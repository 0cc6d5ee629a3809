// The model writes what is redacted, and the user approves what is left. These tests keep in sight whatever
// could be a destination or a command, even where it is labelled as a secret.

const ADDRESS_OR_URL = /:\/\/|[^\s@]@[\p{L}\p{N}[][\p{L}\p{N}-]{0,63}\.[\p{L}\p{N}-]{2}/u;
const HOST = /^(?:[\w-]{1,63}\.){1,10}(?:[a-z]{2,24}|[A-Za-z]{2,4}|xn--[a-z0-9-]+|(?<=\d\.\d+\.)\d{1,3})(?:$|[:/])/;
const PATH = /^(?:[~.@]{0,2}\/)|\/\.\.\/|\/[\w-]{0,255}\.[a-z]{1,5}$/;
const CHANNEL = /^#[a-z][a-z_-]*$/;

/** Base64 of random bytes, which now and then begins like a path. */
export function looksRandom(word: string): boolean {
  return word.length >= 16 && /^[A-Za-z0-9+/=]+$/.test(word) && word.replace(/[^A-Z]+/g, '').length * 6 >= word.length;
}

export function holdsDestination(value: string): boolean {
  if (ADDRESS_OR_URL.test(value)) return true;
  return value
    .split(/[\s,]+/)
    .some((word) => HOST.test(word) || CHANNEL.test(word) || (PATH.test(word) && !looksRandom(word)));
}

/** Where any of these occurs, a shell may read quotes otherwise than they are counted here, or read the text twice. */
const QUOTES_MISLEAD =
  /(?:^|[\s;&|(])#|<<|\$['({]|`|\b(?:eval|ssh|su|watch|xargs|alias|trap)\b| -[a-z]{0,8}[cS] |\| ?\w{0,4}sh\b/;
const RUNS_A_VARIABLE =
  /(?:^|[;&|(\n`]|\b(?:eval|exec|sudo|env|command|then|else|do)| -[a-z]{0,8}c)[ \t"']{0,8}\$\{?[a-z_]/i;
const PROGRAM_NAME = /^[a-z][a-z0-9_.-]{0,15}$/;

/** What a shell would make of a text. Ask about places in order. */
export class ShellView {
  #quotesMislead: boolean | undefined;
  #runsAVariable: boolean | undefined;
  #quote = '';
  #reached = 0;

  constructor(private readonly text: string) {}

  /** Whether `value`, which begins at `start`, stays inside one pair of quotes and so can only be data. */
  isQuoted(start: number, value: string): boolean {
    this.#quotesMislead ??= QUOTES_MISLEAD.test(this.text);
    if (this.#quotesMislead) return false;
    for (; this.#reached < start; this.#reached++) {
      const character = this.text[this.#reached];
      if (character === '\\' && this.#quote !== "'") this.#reached++;
      else if (character === this.#quote) this.#quote = '';
      else if (this.#quote === '' && (character === '"' || character === "'")) this.#quote = character;
    }
    return this.#quote !== '' && !value.includes(this.#quote);
  }

  /** As in `token=reboot; $token`. */
  mayRun(value: string): boolean {
    if (!PROGRAM_NAME.test(value)) return false;
    this.#runsAVariable ??= RUNS_A_VARIABLE.test(this.text);
    return this.#runsAVariable;
  }
}
