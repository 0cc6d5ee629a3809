import type { Target } from '../schema/target.js';
import { sha256 } from '../util/digest.js';
import { limits } from '../util/limits.js';
import { linksIn, type Position, targetsOf } from './extract.js';
import { isData, kindFromShape, looksLikeIdentifier } from './guess.js';
import { findMarkedChannels } from './kinds/channel.js';
import { findEmails } from './kinds/email.js';
import { hasCommonExtension } from './kinds/file-extensions.js';
import { findWords } from './kinds/id.js';
import type { Place } from './kinds/path.js';
import { findPaths } from './kinds/path-mentions.js';
import { canonicalPhone, findInternationalPhones } from './kinds/phone.js';
import { readable } from './kinds/text.js';

const SHORT_VALUE = /^\S{1,64}(?: \S{1,64}){0,2}$/;
const UNREADABLE = new RegExp(`^[!-~\\r\\n]{${limits.identifierChars + 1}}`);
const RELATIVE_PATH = /^\.\.?\/[^\n]{0,4000}$/;
const COLOUR_OR_NUMBER = /^(?:\d+|[\da-f]{6})$/;

/** The targets of a tool's value that has no declaration, no telling name and no encoding. `name` is its own key. */
export function undeclaredTargets(text: string, name: string, position: Position, place: Place): Target[] {
  const value = text.trim();
  const kind = kindFromShape(value);
  if (kind) return targetsOf(kind, value, position, place);
  if (position.effect === 'read' || value === '' || isData(name, value)) return [];
  if (RELATIVE_PATH.test(value)) return targetsOf('path', value, position, place);

  const unknown = (shown: string): Target => ({ kind: 'undeclared', value: shown.toWellFormed(), ...position });
  const ifUntrusted = (shown: string): Target => ({ ...unknown(shown), tentative: true });
  const isShort = value.length <= limits.identifierChars && !value.includes('\n');
  const isDestination =
    isShort && (looksLikeIdentifier(value) || canonicalPhone(value) !== undefined || isFileName(value));

  const prose = readable(value);
  const inside = [
    ...Array.from(findEmails(prose), (email) => targetsOf('email', email, position, place)).flat(),
    ...linksIn(value, position),
  ];
  if (isDestination) return [...inside, unknown(value)];
  if (UNREADABLE.test(value)) return [...inside, unknown(`${value.slice(0, 60)}… (${sha256(value).slice(0, 12)})`)];
  return [
    ...inside,
    ...[...findPaths(prose.replace(/\S{1,30}:\/\/\S+/g, ' '))]
      .filter((path) => /^(?:~|\.\.|\/[^/]+)\//.test(path))
      .flatMap((path) => targetsOf('path', path, position, place)),
    ...[...findMarkedChannels(prose)].filter((name) => !COLOUR_OR_NUMBER.test(name)).map((name) => unknown(`#${name}`)),
    ...Array.from(findInternationalPhones(prose), unknown),
    ...(SHORT_VALUE.test(value) ? [value] : codesIn(prose)).map(ifUntrusted),
  ];
}

function isFileName(value: string): boolean {
  const file = value.slice(value.lastIndexOf('/') + 1);
  return file.includes('.') && file.split(' ').length <= 4 && hasCommonExtension(file);
}

/** The words that could be account numbers or the like. */
function codesIn(prose: string): string[] {
  return Array.from(findWords(prose), ([word]) => word).filter((word) => /\d{6}/.test(word));
}
