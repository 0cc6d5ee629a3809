import type { Query } from '../../store/query.js';
import type { Results, Store } from '../../store/store.js';
import { entryOf } from '../../util/maps.js';
import { digestOf, type Seed, seedOf } from './digests.js';
import type { Entry } from './entries.js';
import { readingsAmong } from './readings.js';
import { type BlockName, TreeCache, type TreeChange } from './tree-cache.js';

const BLOCKS_A_READ = 200;

type Reading = Results<[ReturnType<typeof readingsAmong>]>[0][number];

/** An event that showed a value. `sourceId` is 0 for a plain word. */
export type Showing = Omit<Reading, 'number'>;

/**
 * Finds the events that showed some of one agent's names. Say what you `want`, and `complete` it. To save a read, first run the
 * `queries` with others and `learn` their rows: if the tree has not changed, that is all it takes.
 */
export class SeenLookup {
  readonly #tree: TreeCache;
  readonly #seeds = new Map<string, Seed>();
  /** By subject scope and name. */
  readonly #digests = new Map<string, number>();
  readonly #open = new Set<number>();
  readonly #found = new Map<number, Entry[]>();
  readonly #readings = new Map<number, Reading>();
  /** What `queries` took from the cache, before the store had confirmed that. */
  #guess: { version: number; digests: number[] } | undefined;

  /** @param since What was last read before this day does not count. */
  constructor(
    private readonly store: Store,
    private readonly agent: string,
    private readonly since: number,
  ) {
    this.#tree = TreeCache.of(store, agent);
  }

  want(subjectScope: string, name: string): void {
    const key = subjectScope + name;
    if (this.#digests.has(key)) return;
    const digest = digestOf(
      entryOf(this.#seeds, subjectScope, () => seedOf(this.agent, subjectScope)),
      name,
    );
    this.#digests.set(key, digest);
    this.#open.add(digest);
  }

  queries(): [Query<TreeChange>, Query<Reading>] {
    this.#guess = { version: this.#tree.version, digests: [...this.#open] };
    this.#search();
    return [this.#tree.changes(), readingsAmong({ agent: this.agent, numbers: this.#unknownReadings() })];
  }

  learn(changes: TreeChange[], readings: Reading[]): void {
    this.#tree.apply(changes);
    if (this.#guess?.version !== this.#tree.version)
      for (const digest of this.#guess?.digests ?? []) this.#open.add(digest);
    this.#guess = undefined;
    for (const reading of readings) this.#readings.set(reading.number, reading);
  }

  /** Reads what the cache lacks. */
  async complete(): Promise<void> {
    if (this.#open.size === 0) return;
    // In order, neighbours share their blocks.
    const ordered = Float64Array.from(this.#open).sort();
    this.#open.clear();
    for (const digest of ordered) this.#open.add(digest);
    for (let missing = this.#search(); missing.size > 0; ) {
      await this.#tree.load([...missing], () => {
        missing = this.#search();
      });
    }
    const numbers = this.#unknownReadings();
    if (numbers.length === 0) return;
    for (const reading of await this.store.all(readingsAmong({ agent: this.agent, numbers })))
      this.#readings.set(reading.number, reading);
  }

  /** The first event of each source that showed a name, and perhaps later ones. */
  showingsOf(subjectScope: string, name: string): Showing[] {
    const entries = this.#found.get(this.#digests.get(subjectScope + name) ?? 0) ?? [];
    return entries.flatMap(({ reading: number, source }) => {
      const reading = this.#readings.get(number);
      return !reading ? [] : source > 0 ? reading : { ...reading, sourceId: 0 };
    });
  }

  /** Answers all that the cache can, and gives the blocks to load for the next. */
  #search(): Set<BlockName> {
    const missing = new Set<BlockName>();
    for (const digest of this.#open) {
      if (missing.size >= BLOCKS_A_READ) break;
      const entries = this.#tree.find(digest, this.since, missing);
      if (!entries) continue;
      this.#open.delete(digest);
      if (entries.length > 0) this.#found.set(digest, entries);
      else this.#found.delete(digest);
    }
    return missing;
  }

  #unknownReadings(): number[] {
    const numbers = new Set<number>();
    for (const entries of this.#found.values())
      for (const { reading } of entries) if (!this.#readings.has(reading)) numbers.add(reading);
    return [...numbers];
  }
}

/** For each of `names`, the events that showed it and are not yet pruned. */
export async function findShowings(
  store: Store,
  agent: string,
  subjectScope: string,
  names: string[],
): Promise<Showing[][]> {
  if (names.length === 0) return [];
  const lookup = new SeenLookup(store, agent, 0);
  lookup.learn(...(await store.read(lookup.queries())));
  for (const name of names) lookup.want(subjectScope, name);
  await lookup.complete();
  return names.map((name) => lookup.showingsOf(subjectScope, name));
}
