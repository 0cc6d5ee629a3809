import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { type Query, statement } from '../../store/query.js';
import { selectBy } from '../../store/statements.js';
import { Conflict, type Store } from '../../store/store.js';
import { entryOf } from '../../util/maps.js';
import { ROOTS } from './digests.js';
import { Block, type Entry } from './entries.js';
import { levelOf, SPANS } from './tree.js';

const CACHED_BYTES = 32 * 1024 * 1024;
const CACHED_TREES = 2000;
/** So many sources of one value are compared in each block, to find its first. */
const SOURCES_COMPARED = 50;

export interface BlockName {
  node: number;
  version: number;
  /** Set while it is cached. */
  block?: Block | undefined;
}

export interface TreeChange {
  node: number;
  version: number;
  size: number;
  bytes: Uint8Array | null;
}

/** All the blocks of each node that has changed. Every check reads the roots, so their new blocks come whole. */
const changesSince = statement((db, p: { agent: string; version: number }) =>
  db
    .selectFrom('seen_blocks')
    .select(['node', 'version', 'size'])
    .select(
      sql<Uint8Array | null>`case when node <= ${sql.lit(ROOTS.words)} and version > ${p.version} then bytes end`.as(
        'bytes',
      ),
    )
    .where('agent', '=', p.agent)
    .where('node', 'in', ({ selectFrom }) =>
      selectFrom('seen_blocks').select('node').where('agent', '=', p.agent).where('version', '>', p.version),
    ),
);

const findBlock = selectBy('seen_blocks', 'agent', 'node', 'version');

/** The blocks that were loaded longest ago are let go. To note each use would cost a check more than its searches do. */
const loaded = new LRUCache<BlockName, Block>({
  maxSize: CACHED_BYTES,
  sizeCalculation: ({ bytes }) => Math.min(Math.ceil(1.4 * bytes.length) + 1000, CACHED_BYTES / 4),
  dispose(_, name, reason) {
    if (reason !== 'set') name.block = undefined;
  },
});

const trees = new WeakMap<Store, LRUCache<string, TreeCache>>();

/** Which blocks an agent's tree has, and those of them that were needed lately. */
export class TreeCache {
  /** Every change up to this one is known. */
  version = 0;
  #depth = 0;
  readonly #nodes = new Map<number, { version: number; names: BlockName[] }>();

  private constructor(
    private readonly store: Store,
    private readonly agent: string,
  ) {}

  static of(store: Store, agent: string): TreeCache {
    const ofStore = entryOf(trees, store, () => new LRUCache<string, TreeCache>({ max: CACHED_TREES }));
    return entryOf<string, TreeCache>(ofStore, agent, () => new TreeCache(store, agent));
  }

  changes(): Query<TreeChange> {
    return changesSince({ agent: this.agent, version: this.version });
  }

  /** Reads may end out of order, so a node takes only what is newer than it. */
  apply(changes: TreeChange[]): void {
    const byNode = new Map<number, TreeChange[]>();
    for (const change of changes) entryOf(byNode, change.node, (): TreeChange[] => []).push(change);
    for (const [node, blocks] of byNode) {
      const version = Math.max(...blocks.map((block) => block.version));
      const known = this.#nodes.get(node) ?? { version: 0, names: [] };
      if (version <= known.version) continue;
      const names = blocks
        .filter(({ size }) => size > 0)
        .map(({ version, bytes }) => {
          const name = known.names.find((old) => old.version === version) ?? { node, version, block: undefined };
          if (bytes) keep(name, bytes);
          return name;
        });
      for (const old of known.names) if (!names.includes(old)) loaded.delete(old);
      this.#nodes.set(node, { version, names });
      this.#depth = Math.max(this.#depth, levelOf(node));
      this.version = Math.max(this.version, version);
    }
  }

  /** A digest's entries from the day `since` on. If blocks that could hold some are not cached, it adds them to `missing` instead. */
  find(digest: number, since: number, missing: Set<BlockName>): Entry[] | undefined {
    const found: Entry[] = [];
    let isWhole = true;
    for (let level = 0; level <= this.#depth; level++) {
      for (const name of this.#nodes.get((digest / (SPANS[level] as number)) | 0)?.names ?? []) {
        if (name.block) name.block.find(digest, since, SOURCES_COMPARED, found);
        else isWhole = !missing.add(name);
      }
    }
    return isWhole ? found : undefined;
  }

  /** Calls `use` while the blocks are sure to be cached. */
  async load(names: BlockName[], use: () => void): Promise<void> {
    const { agent, store } = this;
    const [changes, ...rows] = await store.read([
      this.changes(),
      ...names.map(({ node, version }) => findBlock({ agent, node, version })),
    ]);
    this.apply(changes);
    for (const [index, name] of names.entries()) {
      if (!this.#nodes.get(name.node)?.names.includes(name)) continue;
      const bytes = rows[index]?.[0]?.bytes;
      if (bytes) name.block ??= new Block(bytes);
      else {
        trees.get(store)?.delete(agent);
        throw new Conflict('the store has gone back to an earlier state');
      }
    }
    use();
    for (const name of names) if (name.block) loaded.set(name, name.block);
  }
}

function keep(name: BlockName, bytes: Uint8Array): void {
  name.block ??= new Block(bytes);
  loaded.set(name, name.block);
}
