import { setImmediate as nextTurn } from 'node:timers/promises';
import { sql } from 'kysely';
import { mustChange, type Query, statement } from '../../store/query.js';
import { deleteBy, selectBy } from '../../store/statements.js';
import { retryOnConflict, type Store } from '../../store/store.js';
import { runsOf } from '../../util/slices.js';
import { HASH_BITS, ROOTS } from './digests.js';
import {
  Block,
  countOf,
  type Entries,
  type Entry,
  entriesOf,
  merged,
  NO_ENTRIES,
  splitBy,
  without,
} from './entries.js';

// What an agent has read is a tree of blocks. A node's number is the first bits of the digests that it can hold. An event adds a
// block near the root, and a node that is full passes its entries on to its children. So an event writes a few pages, where a row
// for each value would write a page for each. An entry only ever moves down, and a block never changes.

const CHILDREN = 16;
const DEEPEST = 5;
const FULL = { entries: 8192, blocks: 6 };
/** A node's children fill at the same pace. If all were tidied together, one event would pay for thousands. */
const CHILDREN_TIDIED = 5;
const BLOCKS_A_WRITE = 8;

/** For each level: how many digests a node stands for. */
export const SPANS = Array.from({ length: DEEPEST + 1 }, (_, level) => 2 ** HASH_BITS / CHILDREN ** level);

export const levelOf = (node: number): number => Math.floor(Math.log2(node) / Math.log2(CHILDREN));

type Place = { agent: string; node: number };

/** Its row lock makes versions commit in order. The clock keeps one from being used again after a restore. */
const raiseVersion = statement((db, p: { agent: string; now: number }) =>
  db
    .insertInto('seen_versions')
    .values({ agent: p.agent, version: p.now })
    .onConflict((taken) =>
      taken.column('agent').doUpdateSet({
        version: sql`case when excluded.version > seen_versions.version then excluded.version else seen_versions.version + 1 end`,
      }),
    ),
);

const insertBlock = statement((db, p: Place & { size: number; oldest: number; bytes: Uint8Array }) =>
  db.insertInto('seen_blocks').values(({ selectFrom }) => ({
    agent: p.agent,
    node: p.node,
    version: selectFrom('seen_versions').select('version').where('agent', '=', p.agent),
    size: p.size,
    oldest: p.oldest,
    bytes: p.bytes,
  })),
);

const blocksOf = selectBy('seen_blocks', 'agent', 'node');
const removeBlock = deleteBy('seen_blocks', 'agent', 'node', 'version');

const fullAmong = statement((db, p: { agent: string; nodes: number[] }, { each }) =>
  db
    .selectFrom(each(p.nodes, 'integer').as('wanted'))
    .crossJoin('seen_blocks')
    .select('node')
    .where('agent', '=', p.agent)
    .whereRef('node', '=', 'wanted.value')
    .groupBy('node')
    .having(sql<boolean>`count(*) >= ${sql.lit(FULL.blocks)} or sum(size) > ${sql.lit(FULL.entries)}`)
    .orderBy(sql`count(*)`, 'desc'),
);

const nextNode = statement((db, p: Place & { before: number }) =>
  db
    .selectFrom('seen_blocks')
    .select('node')
    .where('agent', '=', p.agent)
    .where('node', '>', p.node)
    .where('size', '>', sql.lit(0))
    .where('oldest', '<', p.before)
    .orderBy('node')
    .limit(1),
);

/** They must be committed together. */
function blockWrites(agent: string, blocks: [number, Entries][]): Query[] {
  return [
    raiseVersion({ agent, now: Date.now() }),
    ...blocks.map(([node, entries]) => {
      const { count: size, oldestDay: oldest, bytes } = Block.of(entries);
      return insertBlock({ agent, node, size, oldest, bytes });
    }),
  ];
}

/**
 * Makes room for an event's digests, and gives the writes that add them, in groups that must be committed together.
 *
 * @param digests In order, with no repeats.
 */
export async function addToTree(
  store: Store,
  agent: string,
  digests: Float64Array,
  facts: Omit<Entry, 'digest'>,
): Promise<Query[][]> {
  const firstWord = digests.findLastIndex((digest) => digest < ROOTS.words * 2 ** HASH_BITS) + 1;
  const trees = [
    entriesOf(digests.subarray(0, firstWord), facts),
    entriesOf(digests.subarray(firstWord), { ...facts, source: 0 }),
  ];
  const blocks = trees.flatMap((entries) => {
    let level = 0;
    while (level < DEEPEST && countOf(entries) > FULL.entries * CHILDREN ** level) level++;
    return [...splitBy(entries, SPANS[level] as number)];
  });
  await tidy(
    store,
    agent,
    blocks.map(([node]) => node),
  );
  return Array.from(runsOf(blocks, BLOCKS_A_WRITE), (run) => blockWrites(agent, run));
}

async function tidy(store: Store, agent: string, nodes: number[], most = nodes.length): Promise<void> {
  if (nodes.length === 0) return;
  for (const { node } of (await store.all(fullAmong({ agent, nodes }))).slice(0, most)) {
    const children = await rewrite(store, { agent, node });
    await nextTurn();
    await tidy(store, agent, children, CHILDREN_TIDIED);
  }
}

/** Makes one block of a node's, or passes its entries on if they are too many. Gives the children that got some. */
function rewrite(store: Store, place: Place, isDropped?: (entry: Entry) => boolean): Promise<number[]> {
  return retryOnConflict(async () => {
    const rows = await store.all(blocksOf(place));
    const lists = rows.map(({ bytes }) => new Block(bytes).entries());
    const kept = isDropped ? lists.map((entries) => without(entries, isDropped)) : lists;
    if (isDropped && kept.every(({ length }, index) => length === lists[index]?.length)) return [];

    const entries = merged(kept);
    const span = SPANS[levelOf(place.node) + 1];
    const passed = span && countOf(entries) > FULL.entries * 0.75 ? [...splitBy(entries, span)] : [];
    // Even an empty block tells other sidecars that the node has changed.
    await store.write([
      ...blockWrites(place.agent, [[place.node, passed.length > 0 ? NO_ENTRIES : entries], ...passed]),
      ...rows.map(({ version }) => mustChange(removeBlock({ ...place, version }))),
    ]);
    return passed.map(([child]) => child);
  });
}

/**
 * Takes entries out of an agent's tree. It goes from the root down, so none can slip past it.
 *
 * @param before Only the nodes that hold something from before this day are read.
 */
export async function dropFromTree(
  store: Store,
  agent: string,
  isDropped: (entry: Entry) => boolean,
  { before = Number.MAX_SAFE_INTEGER, rest = nextTurn }: { before?: number; rest?: () => Promise<unknown> } = {},
): Promise<void> {
  for (let node = 0; ; await rest()) {
    const [next] = await store.all(nextNode({ agent, node, before }));
    if (!next) return;
    node = next.node;
    await rewrite(store, { agent, node }, isDropped);
  }
}
