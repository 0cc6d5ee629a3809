import { AUTHORITY, byAuthority, type Ranked, rankOf } from '../schema/memory-record.js';
import { entryOf } from '../util/maps.js';

export interface Candidate extends Ranked {
  digest: string;
  key: string | null;
  sources: string[];
  score: number;
}

/** How many of `limit` slots outside knowledge gets, and any one source of it. */
export function sharesOf(limit: number): { floor: number; cap: number; perSource: number } {
  return { floor: Math.round(limit / 5), cap: Math.floor(limit / 2), perSource: Math.max(2, Math.ceil(limit / 3)) };
}

/** A promoted record counts as outside knowledge, since the user never said it. */
function isOutside({ authority }: Candidate): boolean {
  return authority < AUTHORITY.corroborated;
}

function byScore(a: Candidate, b: Candidate): number {
  return a.score === b.score ? byAuthority(a, b) : b.score - a.score;
}

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) entryOf(groups, keyOf(item), (): Item[] => []).push(item);
  return groups;
}

/** One of each text: the one that counts most. Among equals it is the oldest, so that a copy cannot take its place. */
function collapse<C extends Candidate>(candidates: C[]): C[] {
  const isLoose = ({ key }: C): number => Number(key === null);
  return [...groupBy(candidates, ({ digest }) => digest).values()].map((repeats) => {
    const [best] = repeats.sort((a, b) => rankOf(b) - rankOf(a) || isLoose(a) - isLoose(b) || byAuthority(b, a)) as [C];
    // Keys are searched too, so a copy under another key lends it no score.
    return { ...best, score: Math.max(...repeats.filter(({ key }) => key === best.key).map(({ score }) => score)) };
  });
}

function firstOfEachText<C extends Candidate>(candidates: C[]): C[] {
  return [...groupBy(candidates, ({ digest }) => digest).values()].flatMap((same) => same.slice(0, 1));
}

/** Under each key, one record for each thing that is said, by authority and then time. */
export function rivalsByKey<C extends Candidate>(candidates: C[]): Map<string, C[]> {
  const keyed = candidates.filter(({ key }) => key !== null).sort(byAuthority);
  const groups = groupBy(keyed, ({ key }) => key ?? '');
  return new Map(Array.from(groups, ([key, group]) => [key, firstOfEachText(group)]));
}

/** Drops each source's records beyond its share. Notes with several sources cannot use up the share of one. */
function withinSourceShares<C extends Candidate>(ranked: C[], perSource: number): C[] {
  const alone = new Map<string, number>();
  const all = new Map<string, number>();
  return ranked.filter(({ sources }) => {
    const counted = sources.length === 1 ? alone : all;
    if (sources.some((source) => source !== 'user' && (counted.get(source) ?? 0) >= perSource)) return false;
    for (const tally of new Set([counted, all]))
      for (const source of sources) tally.set(source, (tally.get(source) ?? 0) + 1);
    return true;
  });
}

/**
 * What may enter a prompt, in order. Scores are never adjusted: trust decides how many slots a record's kind can
 * take, and who comes first under one key.
 */
export function allotSlots<C extends Candidate>(candidates: C[], limit: number): C[] {
  const { floor, cap, perSource } = sharesOf(limit);
  const ranked = collapse(candidates).sort(byScore);
  const inside = ranked.filter((candidate) => !isOutside(candidate));
  const outside = withinSourceShares(ranked.filter(isOutside), perSource);

  const byRelevance = [...inside, ...outside].sort(byScore).slice(0, limit).filter(isOutside).length;
  const outsideSlots = Math.min(outside.length, Math.max(floor, Math.min(byRelevance, cap), limit - inside.length));
  const chosen = [...inside.slice(0, limit - outsideSlots), ...outside.slice(0, outsideSlots)].sort(byScore);
  return settleConflicts(chosen, rivalsByKey(candidates));
}

/**
 * Puts the records of one key together, in their order of authority. If the one that counts most has no slot, it takes
 * that of the weakest, so that poison can neither hide it nor use it to push other records out.
 */
function settleConflicts<C extends Candidate>(chosen: C[], rivals: Map<string, C[]>): C[] {
  const groups = groupBy(chosen, ({ key, id }) => (key === null ? `id ${id}` : `key ${key}`));
  const settled = [...groups.values()].flatMap((group) => {
    const [first] = group.sort(byAuthority) as [C];
    const [leader] = (first.key !== null && rivals.get(first.key)) || [];
    if (!leader || rankOf(leader) <= rankOf(first)) return group;
    return [leader, ...group.slice(0, -1)];
  });
  return firstOfEachText(settled);
}
