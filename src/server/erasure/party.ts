import { domainToUnicode } from 'node:url';
import type { ErasureRequest } from '../../schema/erasure.js';
import { parseEmails } from '../../targets/kinds/email.js';
import { ifValid } from '../../targets/kinds/invalid-value.js';
import { ZonegateError } from '../../util/errors.js';

/** Whom an erasure is about. */
export interface Party {
  subject?: string | undefined;
  /** In canonical form. */
  address?: string | undefined;
  /** Whether a text, or the JSON of a row, has the address. */
  isIn(text: string): boolean;
  /** The text with a stand-in for the address. */
  leftOut(text: string): string;
}

const STAND_IN = 'erased@erased.invalid';

const escaped = (text: string): string =>
  text.replace(/[^\w@-]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`);

export function partyIn({ subject, address: given }: Pick<ErasureRequest, 'subject' | 'address'>): Party {
  if (given === undefined) return { subject, isIn: () => false, leftOut: (text) => text };
  const [parsed, another] = ifValid(() => parseEmails(given)) ?? [];
  if (!parsed || another || given.includes('*'))
    throw new ZonegateError('invalid_request', 'address: give one email address, and no pattern');
  const { value, local = '', domain = '' } = parsed;
  const domains = [domain, domainToUnicode(domain)].map(escaped).join('|');
  // It must not be the end of another address, nor the start. In JSON or a URL, an escape may stand before it.
  const source = `(?:(?<![\\p{L}\\p{N}._+-]|[a-z]')|(?<=\\\\[nrt]|%[0-9a-f]{2}|\\.\\.|[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}]))${escaped(local)}(?:@|%40)(?:${domains})(?![a-z0-9-]|\\.[a-z0-9])`;
  const [one, every] = [new RegExp(source, 'iu'), new RegExp(source, 'giu')];
  return { address: value, isIn: (text) => one.test(text), leftOut: (text) => text.replace(every, STAND_IN) };
}
