import type { Destination, Effect, Target } from '../schema/target.js';
import { canonicalChat, heedsCase } from '../targets/kinds/chat.js';
import { findWords } from '../targets/kinds/id.js';
import { canonicalPhone, nationalFormsOf } from '../targets/kinds/phone.js';
import { canonicalNamesOf, frontPageName, hostName, nameOf, namesAbove, phoneName } from '../targets/names.js';
import type { Echoes } from './echoes.js';
import { exactName, phrasesOf } from './phrases.js';
import { endingName, linkedName, mentionName, withoutScheme } from './scan.js';
import { wordNamesOf } from './words.js';

/** The names to look up in order to learn a value's origins. */
export interface LookupNames {
  /** Evidence for any one of these is evidence for the value. */
  own: string[];
  /** So is evidence for all of these together. */
  runs: string[];
  /** The folders or pages whose origin `user` or `trusted` it inherits. */
  above: string[];
  /** Evidence for one of these counts unless D2 has the value: a phone number without its country could be anywhere. */
  loose: string[];
  /** Any one of these shows it to be in D2. */
  inD2: string[];
  /** It is also in D2 if one name from each of these groups is. */
  words: string[][];
  /** The names under which one session can have seen it. */
  local: string[];
  isRead: boolean;
  /** Words that only forbid to change it count too. */
  heedsSpared: boolean;
  /** For a URL: its name in D2, the pages that it lies below, its host, and the name for links to that host. */
  site?: { url: string; pages: string[]; host: string; linked: string };
}

const TRAILING_SEGMENTS = 16;
const DISTINCT_WORDS = 3;
const NONE: never[] = [];

export function lookupNamesOf(
  target: Destination & Pick<Target, 'aliases'>,
  effect: Effect,
  heedsSpared = true,
): LookupNames {
  const name = nameOf(target);
  const names: LookupNames = {
    own: [name],
    runs: NONE,
    above: NONE,
    loose: NONE,
    inD2: [withoutScheme(name)],
    words: NONE,
    local: NONE,
    isRead: effect === 'read',
    heedsSpared,
  };

  if (target.kind === 'path') {
    const spellings = target.spelled ? [target.value, target.spelled] : [target.value];
    const file = target.value.slice(target.value.lastIndexOf('/') + 1);
    names.above = effect === 'send' ? NONE : namesAbove(target);
    names.inD2 = spellings.flatMap(trailingNames);
    names.local = names.inD2;
    // Text does not show where a name with spaces or punctuation, or in a script without spaces, begins.
    if (/[^\w.@+%$~-]/.test(file) && /\.\w+$/.test(file)) {
      names.words = [...wordNamesOf(file), [endingName(file)]];
      names.local = [...names.inD2, endingName(file)];
    }
  } else if (target.host) {
    const pages = namesAbove(target);
    if (!target.query && effect === 'read' && target.kind === 'url') names.above = pages;
    if (!target.query && pages.length === 0) names.own.push(frontPageName(target));
    names.local = names.inD2;
    names.site = { url: withoutScheme(name), pages, host: hostName(target.host), linked: linkedName(target.host) };
  } else if (target.scheme === 'mailto' && !target.query) {
    names.own.push(nameOf({ kind: 'email', value: (target.path ?? '').toLowerCase() }));
  } else if (target.kind === 'undeclared' || target.kind.startsWith('id:') || isChatHandle(target)) {
    addIdentifierNames(target, names);
  }
  // Nobody says a name of three or more words by chance, nor one such as `feature/login`.
  if (target.aliases) {
    const isDistinct = [...findWords(target.value)].length >= DISTINCT_WORDS || /\w\/\w/.test(target.value);
    const said = target.aliases.flatMap((alias) => lookupNamesOf(alias, effect).own);
    names.own = [...(isDistinct ? names.own : [name]), ...said];
    if (!isDistinct) names.runs = NONE;
  }
  return names;
}

/** A channel that is given as Slack's id of it, or as `@ann`, stands in text with no `#`. */
function isChatHandle({ kind, value }: Destination): boolean {
  return kind === 'channel' && /^(?:@|[cdguw](?=[a-z]*\d)[a-z\d]{6,}$)/.test(value);
}

function addIdentifierNames({ kind, value }: Destination, names: LookupNames): void {
  const identifier = kind === 'id:chat' ? canonicalChat(value) : value;
  names.words = wordNamesOf(identifier);
  names.own.push(...canonicalNamesOf({ kind, value }));
  if (kind === 'id:chat' && heedsCase(identifier)) {
    names.own.push(exactName(identifier));
    return;
  }
  const { whole, runs } = phrasesOf(identifier);
  names.own.push(whole, ...(identifier === value ? [] : [phrasesOf(value).whole]));
  names.runs = runs;

  const phone = (kind === 'id:phone' || !/^\d+$/.test(identifier)) && canonicalPhone(identifier);
  if (!phone) return;
  names.own.push(phoneName(phone));
  names.inD2.push(phoneName(phone));
  names.loose = nationalFormsOf(phone).map(phoneName);
}

function trailingNames(path: string): string[] {
  const names = [mentionName(path)];
  for (
    let cut = path.lastIndexOf('/');
    cut > 0 && names.length <= TRAILING_SEGMENTS;
    cut = path.lastIndexOf('/', cut - 1)
  ) {
    names.push(mentionName(path.slice(cut + 1)));
  }
  return names;
}

/** What `find` holds for the value itself in D2, if anything. */
export function findInD2<Found>({ inD2, words }: LookupNames, find: (name: string) => Found | undefined): Found[] {
  const direct = inD2.map(find).filter((found) => found !== undefined);
  if (direct.length > 0 || words.length === 0) return direct;
  const byGroup = words.map((group) => group.map(find).find((found) => found !== undefined));
  return byGroup.every((found) => found !== undefined) ? byGroup : [];
}

/** Whether a call's arguments held a value. */
export function isEcho(destination: Destination, echoes: Echoes): boolean {
  return findInD2(lookupNamesOf(destination, 'send'), (name) => echoes.has(name) || undefined).length > 0;
}
