import { domainToUnicode } from 'node:url';
import { partyDigest } from '../../memory/erased.js';
import { type Address, isChatId } from '../../memory/erased-addresses.js';
import type { ErasureRequest } from '../../schema/erasure.js';
import { canonicalChat } from '../../targets/kinds/chat.js';
import { parseEmails } from '../../targets/kinds/email.js';
import { ifValid } from '../../targets/kinds/invalid-value.js';
import { canonicalPhone, nationalFormsOf } from '../../targets/kinds/phone.js';
import { ZonegateError } from '../../util/errors.js';

/** Whom an erasure is about. */
export interface Party {
  subject?: string | undefined;
  /** The forms of one address. A subject has none. */
  addresses: Address[];
  /** All that is kept of them. */
  digests: string[];
  /** Whether a text, or the JSON of a row, has the address. */
  isIn(text: string): boolean;
  /** The text with a stand-in for the address. */
  leftOut(text: string): string;
}

/** An id can stand in JSON as a number, so its stand-in is one. */
const STAND_INS = { email: 'erased@erased.invalid', phone: '0', chat: '0' };

const APOSTROPHE = String.raw`(?:['’]|%27|&#39;|&#x27;|&apos;|'\\+'')`;
const PHONE_GAP = String.raw`(?:[ ().\u00a0\u2010-\u2015/-]|%20){0,3}`;
/** In JSON or a URL an escape may stand before an address, and some scripts put no space there. */
const BREAK = String.raw`(?<=\\[nrt]|%[0-9a-f]{2}|\.\.|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])`;
const ID_START = String.raw`(?<!"seq":)(?:(?<![\p{L}\p{N}]|\d\.)|${BREAK})`;

/** A pattern for a text as it is, or as a URL, a page or a command line quotes it. */
function spelled(text: string): string {
  return text.replace(/[^a-z\d]/giu, (sign) => {
    const code = sign.codePointAt(0)?.toString(16);
    if (sign === "'") return APOSTROPHE;
    return `(?:\\u{${code}}|${sign < '\x7f' ? `%${code}` : encodeURIComponent(sign)})`;
  });
}

/** None of them matches the start or the end of another address. */
const PATTERNS: Record<Address['kind'], (value: string) => string> = {
  email(value) {
    const at = value.lastIndexOf('@') + 1;
    const domains = [value.slice(at), domainToUnicode(value.slice(at))].map(spelled).join('|');
    const start = String.raw`(?<!(?<!\\)[a-z]${APOSTROPHE}|[a-z]%2b)(?:(?<![\p{L}\p{N}._+-])|${BREAK})`;
    return String.raw`${start}${spelled(value.slice(0, at))}(?:${domains})(?![a-z0-9-]|\.[a-z0-9])`;
  },
  phone(digits) {
    const number = [...digits].join(String.raw`(?: ?\(0\))?${PHONE_GAP}`);
    return String.raw`(?<!\+\d{1,3}${PHONE_GAP})${ID_START}${number}(?![a-z\d])`;
  },
  // With a minus, a number is the id of another chat.
  chat: (id) =>
    String.raw`(?<!\W-)(?:${ID_START}${spelled(id)}${id.startsWith('@') ? String.raw`|(?<=\bt\.me/)${spelled(id.slice(1))}` : ''})(?![a-z\d]${id.startsWith('@') ? String.raw`|[_.:-]\w` : ''})`,
};

function formsOf(given: string): Address[] {
  const chat = canonicalChat(given);
  const phone = /^(?:tel:)?\W*\+/.test(chat) ? canonicalPhone(chat) : undefined;
  if (phone) return nationalFormsOf(phone).flatMap((value) => (value.length >= 7 ? { kind: 'phone', value } : []));
  if (isChatId(chat)) return [{ kind: 'chat', value: chat.toLowerCase() }];
  const [email, another] = ifValid(() => parseEmails(given)) ?? [];
  if (email && !another && !given.includes('*')) return [{ kind: 'email', value: email.value }];
  throw new ZonegateError(
    'invalid_request',
    'address: give one email address, one phone number with its country code, or one chat id, and no pattern',
  );
}

export function partyAt(addresses: Address[]): Party {
  // The longest form comes first, so that a stand-in takes the place of a whole number.
  const forms = addresses.toSorted((a, b) => b.value.length - a.value.length);
  const source = forms.map(({ kind, value }) => PATTERNS[kind](value)).join('|');
  const [one, every] = [new RegExp(source, 'iu'), new RegExp(source, 'giu')];
  return {
    addresses,
    digests: addresses.map(({ kind, value }) => partyDigest(kind, value)),
    isIn: (text) => one.test(text),
    leftOut: (text) => text.replace(every, STAND_INS[forms[0]?.kind ?? 'email']),
  };
}

export function partyIn({ subject = '', address }: Pick<ErasureRequest, 'subject' | 'address'>): Party {
  if (address !== undefined) return partyAt(formsOf(address));
  return {
    subject,
    addresses: [],
    digests: [partyDigest('subject', subject)],
    isIn: () => false,
    leftOut: (text) => text,
  };
}
