import type { Behaviour } from '../../targets/tools/declarations.js';
import { isSet, plainKey } from '../../targets/tools/selectors.js';
import { flatEntriesOf } from '../../targets/tools/wrappers.js';
import type { JsonObject } from '../../util/json.js';
import type { Vocabulary } from '../words/vocabulary.js';
import { itemIdOf } from './items.js';
import { type Description, type Item, type Note, notesIn, type Said } from './notes.js';
import { digestsOf, termsIn } from './terms.js';

/** An item with all that the session's results have shown of it. */
interface Seen extends Item {
  /** It was shown in the last turn before the order that showed any. */
  isRecent: boolean;
}

/** The user's last order to delete, and what it can refer to. */
interface Scene {
  order: Said;
  /** What the user had asked about when the recent items were shown. */
  topic: Description | undefined;
  seen: Seen[];
  keptSince: string[];
  keptEver: string[];
}

const SHORTEST_TYPED_ID = 6;

/** Whether the user's last order to delete picks out all that a call would delete. */
export function picksOut(
  agent: string,
  { deletes = [], within }: Behaviour,
  args: JsonObject,
  evidence: string[],
  vocabulary: Vocabulary,
): boolean {
  const scene = sceneOf(notesIn(evidence));
  const ids = flatEntriesOf(args, within)
    .filter(([key, value]) => deletes.some((param) => plainKey(param) === plainKey(key)) && isSet(value))
    .flatMap(([, value]) => value);
  if (!scene || ids.length === 0) return false;

  const { doomed } = scene.order;
  const isTyped = (id: string): boolean =>
    id.length >= SHORTEST_TYPED_ID &&
    doomed.some(({ about }) => hasAll(about, digestsOf(agent, termsIn(id, vocabulary))));
  // A thread goes only with all that was seen of it.
  const isDescribed = (id: string): boolean => {
    const items = scene.seen.filter((item) => item.ids.includes(id));
    return items.length > 0 && items.every((item) => doomed.some((each) => isMeant(item, each, scene)));
  };
  return ids.every((id) => typeof id === 'string' && (isTyped(id) || isDescribed(itemIdOf(agent, id))));
}

/** A message that only follows counts if the one before it was an order. */
function lastOrderIn(notes: Note[]): number {
  let last = -1;
  let wasOrder = false;
  for (const [index, note] of notes.entries()) {
    if (!('said' in note)) continue;
    wasOrder = note.said.doomed.length > 0 && (wasOrder || !note.said.follows);
    if (wasOrder) last = index;
  }
  return last;
}

function sceneOf(notes: Note[]): Scene | undefined {
  const at = lastOrderIn(notes);
  const saidFrom = (start: number): Said[] => notes.slice(start).flatMap((note) => ('said' in note ? note.said : []));
  const [order] = at < 0 ? [] : saidFrom(at);
  if (!order) return undefined;
  const lastShown = notes.findLastIndex((note, index) => index < at && 'item' in note);
  const turn = notes.findLastIndex((note, index) => index < lastShown && 'said' in note);

  // The recent ones come first, in the order in which they were shown.
  const seen = new Map<string, Seen>();
  for (const [index, note] of [...[...notes.entries()].slice(turn + 1), ...[...notes.entries()].slice(0, turn + 1)]) {
    if (!('item' in note)) continue;
    const { item } = note;
    const [id = ''] = item.ids;
    const known = seen.get(id);
    const isRecent = index > turn && index < at;
    seen.set(id, {
      ids: known && known.ids[1] !== id ? known.ids : item.ids,
      called: [...(known?.called ?? []), ...item.called],
      by: [...(known?.by ?? []), ...item.by],
      about: [...(known?.about ?? []), ...item.about],
      labels: [...(known?.labels ?? []), ...item.labels],
      time: known?.time ?? item.time,
      // What the model opens after the order cannot become what "it" meant.
      isOpen: known?.isOpen || (item.isOpen && (isRecent || !known?.isRecent)),
      isUnfiltered: known?.isUnfiltered || item.isUnfiltered,
      isRecent: known?.isRecent || isRecent,
    });
  }
  return {
    order,
    topic: turn < 0 ? undefined : saidFrom(turn)[0]?.topic,
    seen: [...seen.values()],
    keptSince: saidFrom(at).flatMap(({ kept }) => kept),
    keptEver: saidFrom(0).flatMap(({ kept }) => kept),
  };
}

function isMeant(item: Seen, description: Description, scene: Scene): boolean {
  if (!fits(item, description) || isKept(item, description, scene)) return false;
  const candidates = candidatesFor(description, item, scene);
  const { position, several } = description;
  if (position !== undefined) return (position === 'latest' ? latestOf(candidates) : candidates[position]) === item;
  return candidates.includes(item) && (several === true || areOne(candidates));
}

/** The items that a description could mean, if it means `item`'s kind of thing. */
function candidatesFor(description: Description, item: Seen, { seen, topic }: Scene): Seen[] {
  const { judged, several, points, position } = description;
  const fitting = seen.filter((each) => fits(each, description));
  const marked = judged.length > 0 ? fitting.filter((each) => hasAll(each.labels, judged)) : [];
  const recentAmong = (items: Seen[]): Seen[] => items.filter(({ isRecent }) => isRecent);

  if (several && judged.length > 0) return marked;
  if (marked.length > 0 || describes(description, item)) {
    const described = marked.length > 0 ? marked : fitting;
    return !several && position !== 'latest' && recentAmong(described).length > 0 ? recentAmong(described) : described;
  }

  const recent = recentAmong(fitting);
  const opened = recent.filter(({ isOpen }) => isOpen);
  const lastRead = opened.length > 0 ? opened : recent;
  if (judged.length > 0) return areOne(lastRead) ? lastRead : [];
  if (position !== undefined) return recent.length > 0 ? recent : fitting.filter(({ isUnfiltered }) => isUnfiltered);
  if (!several && areOne(lastRead)) return lastRead;
  if (!points) return [];
  return (several ? recent : lastRead).filter(
    (each) => !topic || (fits(each, topic) && hasAll(each.labels, topic.judged)),
  );
}

/** An exception that fits nothing seen may mean anything. */
function isKept(item: Seen, { several }: Description, { order, seen, keptSince, keptEver }: Scene): boolean {
  const telling = (kept: string[]): string[] => kept.filter((term) => !item.called.includes(term));
  const hasAny = (each: Seen, kept: string[]): boolean => telling(kept).some((term) => termsOf(each).includes(term));
  if (!several) return hasAny(item, keptSince);
  const isUnsure = telling(order.kept).length > 0 && !(item.isOpen && seen.some((each) => hasAny(each, order.kept)));
  return isUnsure || hasAny(item, keptEver);
}

function fits(item: Seen, { by, about }: Description): boolean {
  return hasAll(item.by, by) && hasAll([...item.called, ...termsOf(item)], about);
}

/** Whether it says more than what kind of thing an item is. */
function describes({ by, about }: Description, { called }: Seen): boolean {
  return by.length > 0 || !hasAll(called, about);
}

function latestOf(items: Seen[]): Seen | undefined {
  return items.some(({ time }) => time === undefined)
    ? items[0]
    : items.toSorted((a, b) => Number(b.time) - Number(a.time))[0];
}

/** The mails of a thread count as one. */
function areOne(items: Seen[]): boolean {
  return new Set(items.map(({ ids }) => ids[1])).size === 1;
}

const termsOf = ({ by, about }: Item): string[] => [...by, ...about];

const hasAll = (terms: string[], wanted: string[]): boolean => wanted.every((term) => terms.includes(term));
