import type { Target } from '../../schema/target.js';
import { stringsIn } from '../../util/json.js';
import { REDACTED, redact, redactText, secretsIn } from './redact.js';
import { shortenText } from './shorten.js';

/** A command line can hold a whole message. So much of it is searched for secrets before it is cut short. */
const SEARCHED_CHARS = 10_000;
const MOST_SECRETS = 100;

const NO_PARTS = Object.fromEntries(['local', 'domain', 'spelled', 'path', 'query'].map((part) => [part, undefined]));

/**
 * Gives a function that makes a call's targets fit for the log. A declared address, channel, host or path stays whole.
 * Any other target may be a secret that has lost the label which gave it away.
 *
 * @param args The call's arguments, if they hold a secret.
 */
export function targetRedactor(args?: unknown): <T extends Target>(target: T) => T {
  const visible = args === undefined ? '' : [...stringsIn(redact(args))].join('\n').toLowerCase();
  // What also stands in plain sight is no secret, or a false password could hide a real destination.
  const isHidden = (text: string): boolean => !visible.includes(text.toLowerCase());
  const secrets = secretsIn(args).slice(0, MOST_SECRETS).filter(isHidden);

  const withoutSecrets = (text: string): string =>
    secrets.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
  const clean = (text: string): string =>
    shortenText(redactText(withoutSecrets(text.slice(0, SEARCHED_CHARS))) + text.slice(SEARCHED_CHARS));

  /** Whether a value was read out of a secret, and has changed its case or gained a scheme or folder since. */
  function isFromSecret({ kind, value, spelled = value, host }: Target): boolean {
    const telling = (host || (kind === 'path' ? spelled.replace(/.*\//, '') : value)).toLowerCase();
    if (kind === 'path' && withoutSecrets(spelled) !== spelled) return true;
    return isHidden(telling) && secrets.some((secret) => secret.toLowerCase().includes(telling));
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
