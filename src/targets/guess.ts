import { limits } from '../util/limits.js';
import { findEmails, parseEmails } from './kinds/email.js';
import { ifValid } from './kinds/invalid-value.js';
import { trimEnd, UNSPACED } from './kinds/text.js';
import { plainKey } from './tools/selectors.js';

type GuessedKind = 'email' | 'channel' | 'path' | 'url' | 'command';

const NAMES: [GuessedKind, RegExp][] = [
  [
    'email',
    /^(?:(?:to|cc|bcc|replyto|mailto|rcptto)(?:list|recipients?|address(?:es)?|emails?)?|recipients?|emails?|emailaddress(?:es)?)$/,
  ],
  ['channel', /^channel(?:id|name)?s?$/],
  [
    'path',
    /^(?:(?:file|dir|source|src|dest|destination|target|input|output|old|new)?path|file|filename|dir|directory|cwd|workdir)s?$/,
  ],
  ['url', /(?:(?<!^[ch])url|^uri|^href|^webhook)s?$/],
  ['command', /^(?:command|cmd|commandline|shellcommand)s?$/],
];

/** The kind that an undeclared parameter's name gives it, in any case and with any separators. */
export function kindFromName(name: string): GuessedKind | undefined {
  const plain = plainKey(name);
  return NAMES.find(([, pattern]) => pattern.test(plain))?.[0];
}

const PROSE_WORD =
  /^(?:body|text|subject|title|content|message|description|summary|comment|note|caption|html|markdown|prompt|input|task|query|reason|question|answer|instruction|detail|agenda|signature)s?$/;

/** In lower case, whatever separates them. */
export function wordsOfName(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean);
}

export function isProseName(name: string): boolean {
  return PROSE_WORD.test(wordsOfName(name).at(-1) ?? '');
}

/** These are names of prose, and also of a whole request or mail. */
export function mayHoldMessage(name: string): boolean {
  return /(?:body|message|query|details|input)$/i.test(name);
}

const PARTY_WORD =
  /^(?:to|cc|bcc|recipient|email|attendee|guest|user|member|contact|account|chat|room|group|team|phone|iban|wallet|owner|repo|destination|webhook)s?$/;

/** Whether a name is that of somebody who could get a message, as `chat_id` is. */
export function namesParty(name: string): boolean {
  return wordsOfName(name).some((word) => PARTY_WORD.test(word));
}

const URL_SHAPE =
  /^(?:[a-z][a-z0-9+.-]{0,30}:\/\/|file:\/|localhost:\d+$|(?:(?:[\w-]+\.)+[a-z][a-z0-9-]+|localhost|\d+(?:\.\d+){3})(?::\d+)?\/)\S*$/i;
const ADDRESS = '[\\w.+-]{1,64}@[\\w.-]{1,255}\\.[a-z]{2,63}';
// A list must not pass for text just because it is too long, lacks its commas or goes wrong further on.
const STARTS_AS_LIST = new RegExp(`^${ADDRESS}[\\s,;]{1,4}${ADDRESS}(?:$|\\s?[,;\\n]|\\s${ADDRESS})`, 'i');
const PATH_SHAPE = /^~?\/(?![*\s]|\/\s)[^\n]*$/;

/** The kind that a whole value's shape gives it: an address, a URL or an absolute path. */
export function kindFromShape(value: string): 'email' | 'url' | 'path' | undefined {
  const trimmed = value.trim();
  if (trimmed.length <= limits.urlChars && URL_SHAPE.test(trimmed)) return 'url';
  if (trimmed.length <= limits.pathChars && PATH_SHAPE.test(trimmed)) return 'path';
  if (STARTS_AS_LIST.test(trimmed)) return 'email';
  const addresses = trimmed.includes('@') ? ifValid(() => parseEmails(trimmed)) : undefined;
  return addresses?.some(({ value }) => /\.[a-z][a-z0-9-]+$/.test(value)) ? 'email' : undefined;
}

const RECIPIENT_FIELD = /(?:^|["\n])(?:to|cc|bcc)"?: ?(\[[^\]]{0,4000}|[^\n]{0,1000}?(?=",|"?$))/gim;

/** The recipients in a value that is itself mail headers or JSON, and so no prose. */
export function recipientsInside(value: string): string[] {
  if (!/^\s*(?:[{[]\s*["{]|(?:to|cc|bcc|from|subject|x-[\w-]+):)/i.test(value)) return [];
  return [...value.matchAll(RECIPIENT_FIELD)].flatMap(([, list = '']) => [...findEmails(list)]);
}

const NUMBER = /^-?\d+(?:[.,]\d+)*%?$/;
const DOTTED_QUAD = /^\d+(?:\.\d+){3}$/;
const TIME = '\\d{1,2}:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?(?:Z|[+-]\\d\\d:?\\d\\d|[ap]m)?';
const DATE = new RegExp(
  `^(?:\\d{4}-\\d\\d(?:-\\d\\d(?:T${TIME})?)?|\\d{1,4}[/.]\\d\\d?[/.]\\d{1,4}|\\d{8}T\\d{6}Z?|[\\d年月日時时分년월일]+|${TIME})$`,
  'i',
);
const UNSPACED_PROSE = new RegExp(`(?:[${UNSPACED}]\\d*){4}|[，。！？]`, 'u');

const MEDIA_TYPE =
  /^(?:application|audio|font|image|message|multipart|text|video)\/[\w.+-]{1,100}(?:; ?charset=[\w"-]{1,30})?$/i;
const TIME_ZONE =
  /^(?:(?:Africa|America|Antarctica|Asia|Atlantic|Australia|Etc|Europe|Indian|Pacific|US)(?:\/[A-Za-z_+\d-]{2,30}){1,2}|(?:UTC|GMT)(?:[+-][\d:]{1,5})?)$/;
const LOCALE = /^[a-z]{2,3}[-_](?:[A-Z]{2}|[A-Z][a-z]{3}(?:-[A-Z]{2})?)$/;
const AMOUNT = /^(?:\p{Sc} ?-?[\d.,]{1,20}|-?[\d.,]{1,20} ?(?:\p{Sc}|%|[A-Z]{3})|-?\d{1,6}\.\d{1,2})$/u;
const DATE_AND_TIME = new RegExp(`^\\d{4}-\\d\\d-\\d\\d ${TIME}$`, 'i');
const NUMBER_WORD =
  /^(?:amount|price|cost|total|cents|quantity|qty|count|limit|offset|size|width|height|percent|rating|score|duration|seconds|minutes|hours|days?|month|year|timeout|ttl|retries|ratio|lat|latitude|lng|lon|longitude|time|timestamp|date|deadline|due|start|end|at)$/;
const CHOICE_WORD =
  /^(?:currency|locale|language|lang|timezone|tz|priority|importance|colou?r|format|encoding|charset|status|state|mode|type|kind|action|method|operation|sort)$/;
const AUDIENCE = /anyone|every|public|domain|external/i;
const RECURRENCE = /^(?:RRULE:)?FREQ=[\w=;,+-]{1,200}$/;

/** Whether a value is a date, an amount, a media type, a time zone or the like, by its shape or its name. */
export function isData(name: string, value: string): boolean {
  if (value.length > limits.nameChars) return false;
  const words = wordsOfName(name);
  const last = words.at(-1) ?? '';
  const isQuantity = NUMBER_WORD.test(last) || /^(?:max|min)$/.test(words[0] ?? '');
  if (isQuantity && /^(?:-?[\d.,:]{1,20}(?: ?[a-z]{1,10})?|today|tomorrow|now)$/i.test(value)) return true;
  if (CHOICE_WORD.test(last) && /^#?[\w -]{1,30}$/.test(value) && !AUDIENCE.test(value)) return true;
  const isDate = !/^\d+$/.test(value) && (DATE.test(value) || DATE_AND_TIME.test(value));
  return isDate || [MEDIA_TYPE, TIME_ZONE, LOCALE, AMOUNT, RECURRENCE].some((shape) => shape.test(value));
}

/** One word with a digit or one of `-_./:@`, or a `#name`, that is not a number or a date. */
export function looksLikeIdentifier(value: string): boolean {
  const word = trimEnd(value.trim(), '.:');
  if (word.length > limits.identifierChars || /\s/.test(word) || !/[\d\-_./:@]|^#./.test(word)) return false;
  return DOTTED_QUAD.test(word) || !(NUMBER.test(word) || DATE.test(word) || UNSPACED_PROSE.test(word));
}
