import type { Target } from '../targets/target.js';
import { REDACTED, redactText } from './redact.js';
import { shortenText } from './shorten.js';
import { looksRandom } from './visible.js';

/** A command line can hold a whole message. So much of it is searched for secrets before it is cut short. */
const SEARCHED_CHARS = 10_000;

/**
 * Gives a function that makes a call's targets fit for the log. Addresses, channels, hosts and paths stay whole.
 * A word of a command or an undeclared value has lost the label that gave it away, so `secrets` names them.
 */
export function targetRedactor(secrets: string[]): <T extends Target>(target: T) => T {
  const without = (text: string, among: string[]): string =>
    among.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
  const clean = (text: string): string =>
    shortenText(redactText(without(text.slice(0, SEARCHED_CHARS), secrets)) + text.slice(SEARCHED_CHARS));

  function cleanParts({
    kind,
    value,
    invalid,
    guessed,
    host,
    words,
    opaque,
    spelled,
  }: Target): Partial<Target> | undefined {
    if (kind === 'command') return { value: clean(value), words: words?.map(clean), opaque: opaque && clean(opaque) };
    if (kind === 'undeclared' || invalid) return { value: clean(value) };
    if (kind === 'path' && guessed && secrets.length > 0) {
      const keys = secrets.filter(looksRandom);
      return { value: without(value, keys), spelled: spelled && without(spelled, keys) };
    }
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
