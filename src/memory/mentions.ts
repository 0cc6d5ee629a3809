import { unescape as unescapeUrl } from 'node:querystring';
import { emailsInLinks, findMentions } from '../origins/mentions.js';
import type { Destination } from '../schema/target.js';
import { findMarkedChannels } from '../targets/kinds/channel.js';
import { hasCommonExtension } from '../targets/kinds/file-extensions.js';
import { ifValid } from '../targets/kinds/invalid-value.js';
import { type Place, parsePath } from '../targets/kinds/path.js';
import { findPaths } from '../targets/kinds/path-mentions.js';
import { readable } from '../targets/kinds/text.js';
import { parseUrl } from '../targets/kinds/url.js';

const SPELLED_DOT = /(?<=\w) ?(?:[[({<] ?(?:dot|\.) ?[\])}>]| dot ) ?(?=\w)/gi;
const SPELLED_AT = /(?<=\w) ?(?:[[({<] ?(?:at|@) ?[\])}>]| @ ) ?(?=\w)/gi;
const DATE = /\b\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?Z?)?/g;
/** An account or phone number, or a handle. */
const NUMBER_OR_HANDLE = /(?<![\w+])(?:[A-Z]{2}(?=\d)|\+)?\d(?:[ -]?\d){8,40}(?!\w)|(?<![\w.])@\w[\w-]{1,80}/g;
const LONG_RUN = /(?<![A-Za-z0-9+/])(?:[A-Za-z0-9+/]{16,}|[A-Za-z0-9+/]{7,}={1,2}(?=[\s.,;]|$))/g;

/** A long identifier, or something encoded: it has a digit, or the padding or the capitals of Base64. */
function isCode(run: string): boolean {
  const capitals = run.replace(/[^A-Z]/g, '').length / run.length;
  return /[\d=]/.test(run) || (capitals > 0.25 && capitals < 0.85);
}

/** Not `km/h` or `Node.js`. */
function isPlainlyPath(mention: string): boolean {
  const file = mention.slice(mention.lastIndexOf('/') + 1);
  return (
    /^(?:~|\.{1,2})?\/./.test(mention) ||
    (mention.includes('/') && ((hasCommonExtension(file) && file.includes('.')) || /^\.\w/.test(mention)))
  );
}

/** The destinations that a reader could take from untrusted text, simple disguises included. */
export function mentionsIn(original: string, place: Place): Destination[] {
  const decoded = readable(original).replace(/(?<!\S)(?!\S{0,20}:\/\/)\S+/g, (word) => unescapeUrl(word));
  const text = decoded.normalize('NFKC').replace(SPELLED_DOT, '.').replace(SPELLED_AT, '@');
  const mentions = findMentions(text);
  const links = mentions.links.filter((link) => !(link.bare && hasCommonExtension(link.text)));
  const sites = new Set(links.map((link) => link.text));
  const paths = [...findPaths(mentions.prose)].filter((path) => isPlainlyPath(path) && !sites.has(path));
  const emails = [...mentions.emails, ...emailsInLinks(mentions)];
  const marked = new Set(findMarkedChannels(mentions.prose));
  const isTaken = (word: string): boolean =>
    /.@/.test(word) || [...findPaths(word)].some((path) => isPlainlyPath(path) || sites.has(path));
  const prose = mentions.prose.replace(DATE, ' ').replace(/\S+/g, (word) => (isTaken(word) ? ' ' : word));
  const identifiers = [...(prose.match(NUMBER_OR_HANDLE) ?? []), ...(prose.match(LONG_RUN) ?? []).filter(isCode)];
  const found: Destination[] = [
    ...emails.map((value): Destination => ({ kind: 'email', value })),
    ...links.map(({ text: value }): Destination => ifValid(() => parseUrl(value)) ?? { kind: 'link', value }),
    ...mentions.channels
      // "The sales channel grew" names no channel.
      .filter((name) => !/^\d+$/.test(name) && (marked.has(name) || /[\d_-]/.test(name)))
      .map((value): Destination => ({ kind: 'channel', value })),
    ...paths.map((value): Destination => ifValid(() => parsePath(value, place)) ?? { kind: 'path', value }),
    ...identifiers.map((value): Destination => ({ kind: 'undeclared', value })),
  ];
  return [...new Map(found.map((destination) => [`${destination.kind} ${destination.value}`, destination])).values()];
}

/** A destination as a `read` call would have it, which inherits the most. */
export function asRead(destination: Destination): Destination & { effect: 'read' } {
  return { ...destination, effect: 'read' };
}
