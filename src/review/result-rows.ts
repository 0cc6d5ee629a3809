import { parse as parseLeniently } from 'jsonc-parser';
import type { Row } from '../schema/explanation.js';
import { decodedHeader } from '../targets/kinds/mail.js';
import { redactText } from '../targets/redact/redact.js';
import { shortenText } from '../targets/redact/shorten.js';
import { textOfBase64 } from '../targets/tools/decoders.js';
import { plainKey } from '../targets/tools/selectors.js';
import { isObject, type JsonObject, stringsIn } from '../util/json.js';

export interface RowWithText extends Row {
  text: string;
}

const SENDER_FIELDS = ['from', 'sender', 'fromaddress', 'fromemail', 'senderemail', 'author', 'user'];
const SUBJECT_FIELDS = ['subject', 'title'];
const DEEPEST = 12;
const LONGEST_FIELD = 200;

/** The value of JSON text, also if it was kept cut short. Any other text stays as it is. */
export function revived(text: string): unknown {
  try {
    return (/^\s*(?:\[\s*)*\{\s*"|^\s*\[\s*"/.test(text) && parseLeniently(text)) || text;
  } catch {
    return text;
  }
}

/**
 * The mails and other items of a result. A sender can put what looks like a mail into a body or an attachment,
 * so nothing within a mail is a row, and no text within any row is parsed.
 */
export function rowsIn(value: unknown, around: Row = {}, depth = 0): RowWithText[] {
  const isInRow = (around.sender ?? around.subject) !== undefined;
  if (depth > DEEPEST) return [];
  if (typeof value === 'string') {
    if (isInRow) return [];
    const inner = revived(value);
    return inner === value ? mailIn(value) : rowsIn(inner, around, depth + 1);
  }
  if (!isObject(value)) return Array.isArray(value) ? value.flatMap((item) => rowsIn(item, around, depth + 1)) : [];

  const { sender, subject } = headOf(value);
  const head = { sender, subject: subject ?? around.subject };
  const inner =
    sender !== undefined && head.subject !== undefined
      ? []
      : Object.values(value).flatMap((field) => rowsIn(field, { ...head, sender: sender ?? around.sender }, depth + 1));
  return inner.length > 0 || (sender ?? subject) === undefined ? inner : [{ ...head, text: textIn(value) }];
}

/** Gmail has them in a list of headers, and other services in fields. */
function headOf(item: JsonObject): Row {
  const { headers } = isObject(item.payload) ? item.payload : item;
  const listed = Array.isArray(headers) ? headers.filter(isObject).map(({ name, value }) => [name, value]) : [];
  const fields = [...Object.entries(item), ...listed, ...(isObject(headers) ? Object.entries(headers) : [])];
  const under = (names: string[]): unknown[] =>
    names.flatMap((name) => fields.filter(([key]) => plainKey(String(key)) === name).map(([, field]) => field));
  const subject = under(SUBJECT_FIELDS).find((field) => typeof field === 'string');
  return { sender: shown(under(SENDER_FIELDS).map(partyIn).find(Boolean)), subject: shown(subject) };
}

function partyIn(field: unknown): string | undefined {
  const [first] = [field].flat();
  const party = isObject(first) && isObject(first.emailAddress) ? first.emailAddress : first;
  if (!isObject(party)) return typeof party === 'string' ? party : undefined;
  const [name, address] = [party.name, party.address ?? party.email ?? party.login].map((part) =>
    typeof part === 'string' ? part : undefined,
  );
  return name && address ? `${name} <${address}>` : (address ?? name);
}

/** Plain text with two such lines could be two mails, or one that imitates another. */
function mailIn(text: string): RowWithText[] {
  const [senders = [], subjects = []] = [/^From:[ \t]*(.*)/gim, /^Subject:[ \t]*(.*)/gim].map((line) =>
    Array.from(text.matchAll(line), ([, field]) => shown(field)),
  );
  return senders.length === 1 && subjects.length === 1 ? [{ sender: senders[0], subject: subjects[0], text }] : [];
}

/** What was kept in an encoding has not been redacted yet. */
function shown(field: string | undefined): string | undefined {
  return field && shortenText(redactText(decodedHeader(field)), LONGEST_FIELD);
}

function textIn(item: unknown, depth = 0): string {
  if (typeof item === 'string') return redactText(textOfBase64(item) ?? '') || item;
  if (typeof item !== 'object' || item === null || depth > DEEPEST) return [...stringsIn(item)].join('\n');
  return Object.values(item)
    .map((field) => textIn(field, depth + 1))
    .filter(Boolean)
    .join('\n');
}
