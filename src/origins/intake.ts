import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Words } from '../schema/words.js';
import type { Query } from '../store/query.js';
import { insertInto, selectByIds } from '../store/statements.js';
import { storable } from '../store/storable.js';
import { retryOnConflict, type Store } from '../store/store.js';
import type { FileSystem } from '../targets/kinds/file-system.js';
import { redact, redactText } from '../targets/redact/redact.js';
import { shortenText } from '../targets/redact/shorten.js';
import type { Declarations } from '../targets/tools/declarations.js';
import { isDeeperThan } from '../util/json.js';
import { limits } from '../util/limits.js';
import { ROWS_A_TURN } from '../util/slices.js';
import type { Clock } from '../util/time.js';
import { toKeptText } from './kept-text.js';
import type { Lineage, Lineages } from './lineages.js';
import { textOf } from './scan.js';
import { type BoundSession, changeSession, type StateChange, touchSession } from './sessions.js';
import { storedSource } from './source.js';

/** An event's place and time. */
export type EventPlace = BoundSession & { id: string; at: number };

export type Stamp = EventPlace & { lineage: Lineage };

/** The parts of D0 by which events are read. */
export interface ReadingPolicy {
  declarations: Declarations;
  words: Words;
  /** The spaces of the identifiers that stand for people. */
  partyIds: string[];
}

export interface EventParts {
  store: Store;
  lineages: Lineages;
  files: FileSystem;
  clock: Clock;
  /** That of the policy in force, even if another sidecar took it in. */
  reading(): Promise<ReadingPolicy>;
}

/** All that an event adds to the store. */
export interface Intake {
  row: Query;
  change: StateChange;
  changeParent?: StateChange;
  /** There may be many, so they may be committed a few at a time. Those in a list go together. */
  writes: (Query | Query[])[];
  /** Committed only once all else is. */
  last: Query[];
}

const KEPT_TEXT_CHARS = 64 * 1024;
/** So many packed bytes take about as long to write as one row. */
const BYTES_AS_A_ROW = 100;

const insertEvent = insertInto('events', [
  'id',
  'agent',
  'session',
  'at',
  'type',
  'source',
  'call',
  'digest',
  'text',
  'packed',
]);

export const eventsAmong = selectByIds('events');

export function eventRow(
  stamp: EventPlace & { call?: string },
  type: string,
  source: string,
  content: unknown,
  digest?: string,
): Query {
  const text = storable(redactText(shortenText(displayed(content), KEPT_TEXT_CHARS)));
  return insertEvent({
    ...stamp,
    type,
    source: storedSource(source),
    call: stamp.call ?? null,
    digest: digest ?? null,
    ...toKeptText(text),
  });
}

function displayed(content: unknown): string {
  if (typeof content === 'string') return content;
  if (isDeeperThan(content, limits.argumentDepth)) return textOf(content);
  // Each string is redacted before JSON escapes its quotes. What lies past the kept length is not worth the time.
  let room = KEPT_TEXT_CHARS;
  return JSON.stringify(content ?? null, (field, value: unknown) => {
    if (room < 0) return undefined;
    room -= field.length + (typeof value === 'string' ? value.length : 1);
    return typeof value === 'string' ? redact(shortenText(value, KEPT_TEXT_CHARS), undefined, field) : value;
  });
}

/** Stores an event. A large one is written in turns, so that it never holds the store or the event loop for long. */
export async function commitIntake(
  store: Store,
  session: BoundSession,
  { row, change, changeParent, writes, last }: Intake,
): Promise<void> {
  const isSmall = writes.flat().reduce((rows, { params }) => rows + rowsIn(params), 0) <= ROWS_A_TURN;
  if (isSmall)
    return void (await store.write([
      ...(await changeSession(store, session, change, changeParent)),
      row,
      ...writes.flat(),
      ...last,
    ]));

  // What the session has read can only refuse calls, so it is stored before any evidence that could allow one.
  await retryOnConflict(async () => store.write([...(await changeSession(store, session, change, changeParent)), row]));
  for (const write of writes) {
    await nextTurn();
    await store.write([write].flat());
  }
  await store.write([touchSession(session), ...last]);
}

function rowsIn(params: object): number {
  const list = Object.values(params).find((value) => Array.isArray(value) || value instanceof Uint8Array);
  return list instanceof Uint8Array ? list.length / BYTES_AS_A_ROW : (list?.length ?? 1);
}
