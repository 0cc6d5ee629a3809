import { unescape as unescapeUrl } from 'node:querystring';
import { parse as parseCsv } from 'csv-parse/sync';
import ICAL from 'ical.js';
import { foldWords } from '../origins/words/patterns.js';
import type { Contact } from '../schema/memory-record.js';
import { parseEmails } from '../targets/kinds/email.js';
import { ifValid } from '../targets/kinds/invalid-value.js';
import { canonicalPhone } from '../targets/kinds/phone.js';
import { messageOf, ZonegateError } from '../util/errors.js';
import { limits } from '../util/limits.js';

/** An entry as its file has it. */
interface Card {
  place: string;
  names: string[];
  emails: string[];
  phones: string[];
}

type Property = [name: string, parameters: object, type: string, ...values: (string | string[])[]];

const COLUMNS = {
  email:
    /^(?:(?:work|home|personal|business|primary|other|contact) )?(?:adresse |direccion de )?(?:e-?mail|mail|correo|courriel|(?:电子|電子)?(?:邮[箱件]|郵[箱件]|メール))(?:[\s\d:-]|address|adresse|value|electronico|地址|アドレス)*$/,
  phone:
    /^(?:(?:work|home|personal|business|primary|other) )?(?:(?:mobile|cell) ?)?(?:phone|telephone|tel|mobile|cell|telefono?|movil|portable|handy|电话|電話|手机|手機|携帯)(?:[\s\d:-]|number|value|号码|番号)*$/,
  whole:
    /^(?:(?:full|display|nick|contact|employee|customer|client|member|person) ?name|name|contact|nom complet|nombre completo|anzeigename|spitzname|apodo|surnom|姓名|氏名|名前|昵称)$/,
  given: /^(?:(?:first|given) ?name|vorname|prenom|nombre|名|名字)$/,
  family: /^(?:(?:last|family|sur) ?name|nachname|nom(?: de famille)?|apellidos?|姓|姓氏)$/,
};

/** The contacts in a vCard or CSV file, and the places of the addresses that are none. */
export function readAddressBook(text: string, file: string): { contacts: Contact[]; skipped: string[] } {
  const skipped: string[] = [];
  const contacts = cardsIn(text, file).flatMap(({ place, names, emails, phones }) => {
    const addresses = emails
      .map((email) => email.trim().replace(/^mailto:/i, ''))
      .filter(Boolean)
      .flatMap((email) => {
        const parsed = ifValid(() => parseEmails(email));
        if (!parsed) skipped.push(`${place}: ${JSON.stringify(email)} is no address`);
        return parsed?.map(({ value }) => value) ?? [];
      });
    const tidy = names
      .map((name) => name.replace(/\s+/g, ' ').trim())
      .filter((name) => name !== '' && name.length <= limits.nameChars);
    const numbers = phones
      .map((phone) => phone.trim().replace(/^'|\s*(?:[;,]|x|ext)[\w=.,# ]*$/gi, ''))
      .filter(Boolean)
      .flatMap((phone) => {
        const canonical = canonicalPhone(phone);
        if (!canonical) skipped.push(`${place}: ${JSON.stringify(phone)} is no phone number`);
        return canonical ?? [];
      });
    const contact: Contact = { names: [...new Set(tidy)], emails: [...new Set(addresses)] };
    if (numbers.length > 0) contact.phones = [...new Set(numbers)];
    return addresses.length + numbers.length > 0 ? [contact] : [];
  });
  if (contacts.length === 0)
    throw new ZonegateError(
      'invalid_file',
      `${file} holds no contact with an email address or a phone number. Give a vCard file, or CSV with a column "Email"`,
    );
  return { contacts, skipped };
}

function cardsIn(text: string, file: string): Card[] {
  try {
    return /^\s*begin:vcard/i.test(text) ? vCardsIn(text, file) : csvRowsIn(text.trimStart(), file);
  } catch (error) {
    throw new ZonegateError('invalid_file', `${file}: ${messageOf(error)}`);
  }
}

function vCardsIn(text: string, file: string): Card[] {
  // Phones still write version 2.1, whose parameters have no names and whose text is quoted-printable.
  const modern = text
    .replace(
      /^([^:\n]*quoted-printable[^:\n]*:)((?:.*=\n)*.*)/gim,
      (_, head: string, value: string) =>
        head + unescapeUrl(value.replaceAll('=\n', '').replaceAll('=', '%')).replace(/\s+/g, ' '),
    )
    .replace(/^[\w.-]+;[^:\n]*/gm, (head) => head.replace(/;[^;=]*(?=;|$)/g, ''));
  const parsed = ICAL.parse(modern.trim());
  const cards: [string, Property[]][] = typeof parsed[0] === 'string' ? [parsed] : parsed;
  return cards.map(([, properties], index) => {
    const valuesOf = (wanted: string): string[] =>
      properties.flatMap(([name, , , ...values]) => (name === wanted ? values.flat(2) : []));
    const [family, given] = valuesOf('n');
    return {
      place: `${file}, card ${index + 1}`,
      names: [...valuesOf('fn'), fullName(given, family), ...valuesOf('nickname')],
      emails: valuesOf('email'),
      phones: valuesOf('tel'),
    };
  });
}

function csvRowsIn(text: string, file: string): Card[] {
  const [firstLine = ''] = text.split('\n', 1);
  const [delimiter] = [',', ';', '\t'].sort((a, b) => firstLine.split(b).length - firstLine.split(a).length);
  const options = {
    delimiter,
    info: true,
    trim: true,
    skip_empty_lines: true,
    relax_column_count: true,
    from_line: /^sep=/i.test(text) ? 2 : 1,
  };
  const rows = parseCsv(text, options) as unknown as { record: string[]; info: { lines: number } }[];
  const header = rows[0]?.record.some((cell) => cell.includes('@')) ? undefined : rows.shift()?.record.map(foldWords);

  return rows.map(({ record, info }) => {
    const place = `${file}:${info.lines}`;
    if (!header)
      return {
        place,
        names: record.filter((cell) => !cell.includes('@')).slice(0, 1),
        emails: record.filter((cell) => cell.includes('@')),
        phones: [],
      };
    const under = (column: RegExp): string[] =>
      record.filter((_, index) => column.test(header[index]?.replaceAll('_', ' ') ?? ''));
    const names = [fullName(under(COLUMNS.given)[0], under(COLUMNS.family)[0]), ...under(COLUMNS.whole)];
    const valuesUnder = (column: RegExp): string[] => under(column).flatMap((cell) => cell.split(':::'));
    return { place, names, emails: valuesUnder(COLUMNS.email), phones: valuesUnder(COLUMNS.phone) };
  });
}

function fullName(given = '', family = ''): string {
  return /^[\p{sc=Han}\p{sc=Hangul}]/u.test(family) ? `${family} ${given}` : `${given} ${family}`;
}
