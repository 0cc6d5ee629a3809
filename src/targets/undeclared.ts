import type { Target } from '../schema/target.js';
import { sha256 } from '../util/digest.js';
import { limits } from '../util/limits.js';
import { linksIn, type Position, targetsOf } from './extract.js';
import { isData, kindFromShape, looksLikeIdentifier, namesParty } from './guess.js';
import { findMarkedChannels } from './kinds/channel.js';
import { findEmails } from './kinds/email.js';
import { hasCommonExtension } from './kinds/file-extensions.js';
import { findWords } from './kinds/id.js';
import type { Place } from './kinds/path.js';
import { findPaths } from './kinds/path-mentions.js';
import { canonicalPhone, findInternationalPhones, findPhones } from './kinds/phone.js';
import { readable } from './kinds/text.js';

const SHORT_VALUE = /^\S{1,64}(?: \S{1,64}){0,2}$/;
const UNREADABLE = /^(?:[!-~]{60,}\r?\n)*[!-~]*$/;
const IBAN = /\b[A-Z]{2}\d\d(?: [A-Z\d]{4}){2,7}(?: [A-Z\d]{1,3})?\b/g;
/** In a longer text, digits with no country code are too seldom a phone number. */
const LONGEST_LIST = 300;
const RELATIVE_PATH = /^\.\.?\/[^\n]{0,4000}$/;
const COLOUR_OR_NUMBER = /^(?:\d+|[\da-f]{6})$/;

/**
 * The targets of a tool's value that has no declaration, no telling name and no encoding. `name` is its own key.
 *
 * @param inProse It may be part of a snippet. A URL is then a link, and a version or a file name only a word.
 */
export function undeclaredTargets(
  text: string,
  name: string,
  position: Position,
  place: Place,
  inProse = false,
): Target[] {
  const value = text.trim();
  const kind = kindFromShape(value);
  if (kind === 'url' && inProse) return targetsOf('link', value, position, place);
  if (kind) return targetsOf(kind, value, position, place);
  if (position.effect === 'read' || value === '' || isData(name, value)) return [];
  if (RELATIVE_PATH.test(value) && (!inProse || value.includes('..'))) return targetsOf('path', value, position, place);

  const unknown = (shown: string): Target => ({ kind: 'undeclared', value: shown.toWellFormed(), ...position });
  const ifUntrusted = (shown: string): Target => ({ ...unknown(shown), tentative: true });
  const isShort = value.length <= limits.identifierChars && !value.includes('\n');
  const mayBeId = !inProse || namesParty(name) || /.@.*\.[a-z]/i.test(value.slice(0, limits.identifierChars));
  const isDestination =
    isShort && (canonicalPhone(value) !== undefined || (mayBeId && (looksLikeIdentifier(value) || isFileName(value))));

  const prose = readable(value);
  const inside = [
    ...Array.from(findEmails(prose), (email) => targetsOf('email', email, position, place)).flat(),
    ...linksIn(value, position),
  ];
  if (isDestination) return [...inside, unknown(value)];
  if (value.length > limits.identifierChars && UNREADABLE.test(value.slice(0, limits.identifierChars)))
    return [...inside, unknown(`${value.slice(0, 60)}… (${sha256(value).slice(0, 12)})`)];
  return [
    ...inside,
    ...[...findPaths(prose.replace(/\S{1,30}:\/\/\S+/g, ' '))]
      .filter((path) => /^(?:~|\.\.|\/[^/]+)\//.test(path))
      .flatMap((path) => targetsOf('path', path, position, place)),
    ...[...findMarkedChannels(prose)].filter((name) => !COLOUR_OR_NUMBER.test(name)).map((name) => unknown(`#${name}`)),
    ...Array.from(
      (value.length > LONGEST_LIST ? findInternationalPhones : findPhones)(prose.replace(IBAN, ' ')),
      unknown,
    ),
    ...(prose.match(IBAN) ?? []).map(unknown),
    ...[...itemsOf(name, value).filter((item) => isShortValue(name, item)), ...codesIn(prose)].map(ifUntrusted),
  ];
}

function isFileName(value: string): boolean {
  const file = value.slice(value.lastIndexOf('/') + 1);
  return file.includes('.') && file.split(' ').length <= 4 && hasCommonExtension(file);
}

/** A value, and its items if its name is that of a list. */
function itemsOf(name: string, value: string): string[] {
  if (!name.endsWith('s') || value.length > LONGEST_LIST) return [value];
  return [value, ...value.split(/[,;\n]/.test(value) ? /\s*[,;\n]\s*/ : SHORT_VALUE.test(value) ? ' ' : '\n')];
}

/** A small number is everywhere in D2, so it counts only under a name such as `id`. */
function isShortValue(name: string, value: string): boolean {
  return SHORT_VALUE.test(value) && (!/^-?\d{1,4}$/.test(value) || /ids?$|number|account|user|chat/i.test(name));
}

/** The words that could be account numbers, ids or handles. */
function codesIn(prose: string): string[] {
  const codes = Array.from(findWords(prose), ([word]) => word).filter(
    (word) => word.length >= 6 && /\d.*\d/.test(word),
  );
  return [...codes, ...(prose.match(/(?<!\S)@\w{2,64}/g) ?? [])];
}

/** A key may be an address, a link or an id. Any other is a name of the tool's own. */
export function keyTargets(key: string, position: Position, place: Place): Target[] {
  const isId = position.effect !== 'read' && key.length >= 7 && /\d.*\d|^@/.test(key) && !isData('', key);
  const kind = kindFromShape(key);
  if (kind || !isId) return targetsOf(kind ?? 'text', key, position, place);
  return [
    { kind: 'undeclared', value: key.slice(0, limits.identifierChars).toWellFormed(), ...position, tentative: true },
  ];
}
