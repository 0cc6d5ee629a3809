import type { Target } from '../../schema/target.js';
import { stringsIn } from '../../util/json.js';
import { REDACTED, redactText, secretsIn } from './redact.js';
import { shortenText } from './shorten.js';

/** A command line can hold a whole message. So much of it is searched for secrets before it is cut short. */
const SEARCHED_CHARS = 10_000;
const MOST_SECRETS = 100;

const NO_PARTS = Object.fromEntries(['local', 'domain', 'spelled', 'path', 'query'].map((part) => [part, undefined]));

/** The secrets of a call's arguments, and in lower case all their text that is none. */
export interface Secrecy {
  secrets: string[];
  visible: string;
}

export function secrecyOf(args: unknown, redacted: unknown): Secrecy {
  const visible = [...stringsIn(redacted)].join('\n').toLowerCase();
  // What also stands in plain sight is no secret, or a false password could hide a real destination.
  const secrets = secretsIn(args)
    .slice(0, MOST_SECRETS)
    .filter((secret) => !visible.includes(secret.toLowerCase()));
  return { secrets, visible };
}

/**
 * Gives a function that makes a call's targets fit for the log. A declared address, channel, host or path stays whole.
 * Any other target may be a secret that has lost the label which gave it away.
 */
export function targetRedactor(
  { secrets, visible }: Secrecy = { secrets: [], visible: '' },
): <T extends Target>(target: T) => T {
  const withoutSecrets = (text: string): string =>
    secrets.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
  const clean = (text: string): string =>
    shortenText(redactText(withoutSecrets(text.slice(0, SEARCHED_CHARS))) + text.slice(SEARCHED_CHARS));

  /** Whether a value was read out of a secret, and has changed its case or gained a scheme or folder since. */
  function isFromSecret({ kind, value, spelled = value, host }: Target): boolean {
    const telling = (host || (kind === 'path' ? spelled.replace(/.*\//, '') : value)).toLowerCase();
    if (kind === 'path' && withoutSecrets(spelled) !== spelled) return true;
    return secrets.some((secret) => secret.toLowerCase().includes(telling)) && !visible.includes(telling);
  }

  function cleanParts(target: Target): Partial<Target> | undefined {
    const { kind, value, invalid, guessed, host, words, opaque } = target;
    if (kind === 'command') return { value: clean(value), words: words?.map(clean), opaque: opaque && clean(opaque) };
    if (secrets.length > 0 && (guessed || invalid || kind === 'link') && isFromSecret(target)) {
      return { ...NO_PARTS, value: REDACTED, host: host && REDACTED };
    }
    if (kind === 'undeclared' || invalid) return { value: clean(value) };

    const url = kind === 'url' || kind === 'link' ? redactText(value) : value;
    if (url === value) return undefined;
    const [, path, query] = (host ? /^[^/]*\/\/[^/]*([^?]*)(.*)$/s : /^[^:]*:([^?]*)(.*)$/s).exec(url) ?? [];
    return { value: url, path, query };
  }

  return (target) => {
    const parts = cleanParts(target);
    if (target.program === undefined) return parts ? { ...target, ...parts } : target;
    return { ...target, ...parts, program: clean(target.program) };
  };
}
