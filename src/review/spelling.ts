import { domainToASCII } from 'node:url';
import type { Destination } from '../schema/target.js';
import { kindFromShape } from '../targets/guess.js';
import { parseEmails } from '../targets/kinds/email.js';
import { ifValid } from '../targets/kinds/invalid-value.js';
import { parseUrl } from '../targets/kinds/url.js';
import { redactText } from '../targets/redact/redact.js';
import { addressPrefix, domainPrefix } from '../util/domain-first.js';

/** What a person typed, as the canonical address or URL that it stands for, if it is one. */
export function destinationOf(typed: string): Destination | undefined {
  const kind = kindFromShape(typed);
  if (kind === 'email') return ifValid(() => parseEmails(typed))?.[0];
  return kind === 'url' ? ifValid(() => parseUrl(typed)) : undefined;
}

/** What a person typed, as the log would spell it. */
export function asLogged(typed: string): string {
  const destination = domainIn(typed) ? undefined : destinationOf(typed);
  return destination?.kind === 'url' ? redactText(destination.value) : (destination?.value ?? typed);
}

const DOMAIN = /^(\*?@)?(\*?\.)?([^\s/\\@:?#%*.]+(?:\.[^\s/\\@:?#%*.]+)+)\.?$/;

/** The domain that a person means by `acme.example`, `*.acme.example`, `@acme.example` or `*@acme.example`. */
function domainIn(typed: string): { name: string; prefix: string } | undefined {
  const [, at, subdomains, spelled = ''] = DOMAIN.exec(typed) ?? [];
  const name = domainToASCII(spelled);
  return name ? { name, prefix: at && !subdomains ? addressPrefix(name) : domainPrefix(name) } : undefined;
}

/** What a person typed, without the signs that stand for all in a domain or a folder. */
export function withoutWildcards(typed: string): string {
  return domainIn(typed)?.name ?? typed.replace(/\/\*{1,2}$/, '/');
}

/**
 * What the keys of the values start with that lie in a domain, at a host, or below a folder or a URL.
 *
 * @param keysOf The keys under which an index may have a whole value.
 */
export function prefixesOf(typed: string, keysOf: (value: string) => string[]): string[] {
  const domain = domainIn(typed);
  if (domain) return [domain.prefix];
  const whole = withoutWildcards(typed);
  // A host's name may be a single word, and a port may follow it.
  const signs = /^(?:https?:\/\/)?[^/:]+\/?$/.test(whole) ? ['/', '?', ':'] : ['/', '?'];
  return [...new Set(keysOf(whole).flatMap((key) => signs.map((sign) => key.replace(/\/$/, '') + sign)))];
}
