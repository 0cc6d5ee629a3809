import { loadedOnUse } from '../../util/loaded-on-use.js';
import { matchesOf } from '../../util/matches.js';

const libphonenumber = loadedOnUse<typeof import('libphonenumber-js/min')>('libphonenumber-js/min');

const PHONE_SHAPE = /^(?:tel:)?\(?\+?\d[\d ()./\u00a0\u2010-\u2015-]{5,28}\d$/;
const PHONE_IN_TEXT = /(?<![\w+/.-])\(?\+?\d{1,14}(?:[ ().\u00a0\u2010-\u2015-]{1,2}\d{1,12}){0,6}(?![\w@])/g;
const DATE = /^\d{4}-\d\d-\d\d|^\d\d?[./-]\d\d?[./-]\d{4}/;
const LEAST_DIGITS = 7;

/** A number in E.164 if it has a country code, or else its digits. Gives nothing for what is no phone number. */
export function canonicalPhone(written: string): string | undefined {
  // Phones put marks of direction around a number that is copied.
  const text = written.length > 60 ? '' : written.replace(/\p{Cf}/gu, '');
  if (!PHONE_SHAPE.test(text) || DATE.test(text)) return undefined;
  if (!text.includes('+')) {
    const digits = text.replace(/\D/g, '');
    return digits.length >= LEAST_DIGITS ? digits : undefined;
  }
  const phone = libphonenumber().parsePhoneNumberFromString(text);
  return phone?.isPossible() ? phone.number : undefined;
}

/** The ways in which people at home write an E.164 number, as digits. */
export function nationalFormsOf(e164: string): string[] {
  const phone = e164.startsWith('+') ? libphonenumber().parsePhoneNumberFromString(e164) : undefined;
  if (!phone) return [];
  const digits = e164.slice(1);
  return [...new Set([phone.nationalNumber, phone.formatNational().replace(/\D/g, ''), digits, `00${digits}`])];
}

/** Canonical numbers. A number may be followed by another, as in "+49 30 1234567 10 minutes before", so the two longest possible ones count. */
export function* findPhones(text: string): Generator<string> {
  for (const [run] of matchesOf(PHONE_IN_TEXT, text)) {
    let found = 0;
    for (let end = run.length; end >= LEAST_DIGITS; end = run.lastIndexOf(' ', end - 1)) {
      const phone = canonicalPhone(run.slice(0, end));
      if (phone) yield phone;
      if ((phone && ++found === 2) || !run.includes('+')) break;
    }
  }
}

/** As `findPhones`, but only those with a country code, and quick enough for any amount of text. */
export function* findInternationalPhones(text: string): Generator<string> {
  for (const [run] of matchesOf(/\+(?<![\w+]\+)[1-9](?:[ ().-]{0,2}\d){7,14}(?!\d)/g, text))
    yield `+${run.replace(/\(0\)|\D/g, '')}`;
}
