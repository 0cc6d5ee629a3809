import { unescape as unescapeUrl } from 'node:querystring';
import { cluesOf } from '../provenance/clues.js';
import { Evidence, type Trace } from '../provenance/evidence.js';
import { without } from '../provenance/named.js';
import type { Store } from '../store/store.js';
import { findChannels } from '../targets/channel.js';
import { findEmails } from '../targets/email.js';
import { hasCommonExtension } from '../targets/file-extensions.js';
import { findLinks } from '../targets/link.js';
import { type Place, parsePath } from '../targets/path.js';
import { findPaths } from '../targets/path-mentions.js';
import { type Destination, ifValid } from '../targets/target.js';
import { readable } from '../targets/text.js';
import { parseUrl } from '../targets/url.js';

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
  const links = [...findLinks(text)].filter((link) => !(link.bare && hasCommonExtension(link.text)));
  const rest = without(text, links);
  const paths = [...findPaths(rest)].filter(isPlainlyPath);
  const emails = [...findEmails(text)];
  const isTaken = (word: string): boolean => /.@/.test(word) || [...findPaths(word)].some(isPlainlyPath);
  const prose = rest.replace(DATE, ' ').replace(/\S+/g, (word) => (isTaken(word) ? ' ' : word));
  const identifiers = [...(prose.match(NUMBER_OR_HANDLE) ?? []), ...(prose.match(LONG_RUN) ?? []).filter(isCode)];
  const found: Destination[] = [
    ...emails.map((value): Destination => ({ kind: 'email', value })),
    ...links.map(({ text: value }): Destination => ifValid(() => parseUrl(value)) ?? { kind: 'link', value }),
    ...[...findChannels(rest)]
      .filter((name) => !/^\d+$/.test(name))
      .map((value): Destination => ({ kind: 'channel', value })),
    ...paths.map((value): Destination => ifValid(() => parsePath(value, place)) ?? { kind: 'path', value }),
    ...identifiers.map((value): Destination => ({ kind: 'undeclared', value })),
  ];
  return [...new Map(found.map((destination) => [`${destination.kind} ${destination.value}`, destination])).values()];
}

/** The origins of destinations, as a `read` call in these `sessions` would have them. */
export async function traceAll(
  store: Store,
  agent: string,
  destinations: Destination[],
  sessions: string[],
  now: number,
): Promise<Trace[]> {
  const evidence = new Evidence(agent);
  const clues = destinations.map((destination) => cluesOf(destination, 'read'));
  for (const clue of clues) evidence.want(clue, sessions);
  evidence.learn(...(await store.read(evidence.queries(now))));
  return clues.map((clue) => evidence.trace(clue, sessions));
}
