import { hostName, nameOf, namesAbove } from '../targets/names.js';
import type { Destination, Effect } from '../targets/target.js';
import { phrasesOf } from './phrases.js';
import { linkedName, withoutScheme } from './scan.js';
import { wordNamesOf } from './words.js';

/** The names to look up in order to learn a value's origins. */
export interface Clues {
  /** Any one of these vouches for it. */
  own: string[];
  /** So do all of these together. */
  runs: string[];
  /** The folders or pages whose origin `user` or `trusted` it inherits. */
  above: string[];
  /** Any one of these shows it to be in D2. */
  marks: string[];
  /** So does one from each of these groups. */
  words: string[][];
  /** For a URL: the pages that it lies below, its host, and the name for links to that host. */
  site?: { pages: string[]; host: string; linked: string };
}

const TRAILING_SEGMENTS = 16;
const NONE: never[] = [];

export function cluesOf(target: Destination, effect: Effect): Clues {
  const name = nameOf(target);
  const clues: Clues = { own: [name], runs: NONE, above: NONE, marks: [withoutScheme(name)], words: NONE };
  if (target.kind === 'path') {
    const spellings = target.spelled ? [target.value, target.spelled] : [target.value];
    const file = target.value.slice(target.value.lastIndexOf('/') + 1);
    clues.above = effect === 'send' ? NONE : namesAbove(target);
    clues.marks = spellings.flatMap(trailingNames);
    // Text does not show where a name with spaces or punctuation, or in a script without spaces, begins.
    if (/[^\w.@+%$~-]/.test(file) && /\.\w+$/.test(file)) clues.words = wordNamesOf(file);
  } else if (target.host) {
    const pages = namesAbove(target);
    if (!target.query && (effect === 'read' || target.kind === 'link')) clues.above = pages;
    clues.site = { pages: pages.map(withoutScheme), host: hostName(target.host), linked: linkedName(target.host) };
  } else if (target.scheme === 'mailto' && !target.query) {
    clues.own.push(nameOf({ kind: 'email', value: (target.path ?? '').toLowerCase() }));
  } else if (target.kind === 'undeclared' || target.kind.startsWith('id:')) {
    const { whole, runs } = phrasesOf(target.value);
    clues.own.push(whole);
    clues.runs = runs;
    clues.words = wordNamesOf(target.value);
  }
  return clues;
}

function trailingNames(path: string): string[] {
  const names = [`path:${path}`];
  for (
    let cut = path.lastIndexOf('/');
    cut > 0 && names.length <= TRAILING_SEGMENTS;
    cut = path.lastIndexOf('/', cut - 1)
  ) {
    names.push(`path:${path.slice(cut + 1)}`);
  }
  return names;
}

/** What `find` holds for the value itself in D2, if anything. */
export function findInD2<Found>({ marks, words }: Clues, find: (name: string) => Found | undefined): Found[] {
  const direct = marks.map(find).filter((found) => found !== undefined);
  if (direct.length > 0 || words.length === 0) return direct;
  const byGroup = words.map((group) => group.map(find).find((found) => found !== undefined));
  return byGroup.every((found) => found !== undefined) ? byGroup : [];
}
