import { parsePhoneNumberFromString } from 'libphonenumber-js/min';
import { matchesOf } from '../../util/matches.js';

const PHONE_SHAPE = /^(?:tel:)?\(?\+?\d[\d ()./\u00a0\u2010-\u2015-]{5,28}\d$/;
const PHONE_IN_TEXT = /(?<![\w+/.-])\(?\+?\d{1,14}(?:[ ().\u00a0\u2010-\u2015-]{1,2}\d{1,12}){0,6}(?![\w@])/g;
const DATE = /^\d{4}-\d\d-\d\d|^\d\d?[./-]\d\d?[./-]\d{4}/;
const LEAST_DIGITS = 7;

/** A number in E.164 if it has a country code, or else its digits. Gives nothing for what is no phone number. */
export function canonicalPhone(text: string): string | undefined {
  if (!PHONE_SHAPE.test(text) || DATE.test(text)) return undefined;
  if (!text.includes('+')) {
    const digits = text.replace(/\D/g, '');
    return digits.length >= LEAST_DIGITS ? digits : undefined;
  }
  const phone = parsePhoneNumberFromString(text);
  return phone?.isPossible() ? phone.number : undefined;
}

/** The ways in which people at home write an E.164 number, as digits. */
export function nationalFormsOf(e164: string): string[] {
  const phone = e164.startsWith('+') ? parsePhoneNumberFromString(e164) : undefined;
  if (!phone) return [];
  const digits = e164.slice(1);
  return [...new Set([phone.nationalNumber, phone.formatNational().replace(/\D/g, ''), digits, `00${digits}`])];
}

/** Canonical numbers. A number may be followed by another, so the longest possible one counts. */
export function* findPhones(text: string): Generator<string> {
  for (const [run] of matchesOf(PHONE_IN_TEXT, text)) {
    for (let end = run.length; end >= LEAST_DIGITS; end = run.lastIndexOf(' ', end - 1)) {
      const phone = canonicalPhone(run.slice(0, end));
      if (phone) yield phone;
      if (phone || !run.includes('+')) break;
    }
  }
}

/** As `findPhones`, but only those with a country code, and quick enough for any amount of text. */
export function* findInternationalPhones(text: string): Generator<string> {
  for (const [run] of matchesOf(/\+(?<![\w+]\+)[1-9](?:[ ().-]{0,2}\d){7,14}(?!\d)/g, text))
    yield `+${run.replace(/\(0\)|\D/g, '')}`;
}
