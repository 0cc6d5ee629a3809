import { posix } from 'node:path';
import type { Destination } from '../schema/target.js';
import { type Query, statement } from '../store/query.js';
import { bulkInsert } from '../store/statements.js';
import { storable } from '../store/storable.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import { nameOf, namesOf } from '../targets/names.js';
import { shortenText } from '../targets/redact/shorten.js';
import { entryOf } from '../util/maps.js';
import { ROWS_A_TURN, runsOf } from '../util/slices.js';
import { evidenceAmong, keysOf, type Moment, prohibit, takeStances } from './evidence.js';
import { keyOf, withoutScope } from './keys.js';
import { FORBIDDEN, MAY_BE_READ, SPARED } from './origin-names.js';
import { type NamedRow, noteName, SESSION_MEMORY } from './session-state.js';
import type { StateChange } from './sessions.js';
import { eachStance, STANCES, type Stances } from './words/forbidding.js';
import { keysOfNames } from './words/name-keys.js';
/** A row of a trusted list, or a contact: its values of one kind, and what it is called. */
export interface NameableRow {
  destinations: Destination[];
  names: string[];
  /** The keys of `names`, and of its values where those read as names. */
  keys: Set<string>;
}

/** Said by the user, it is no origin of any value. */
const SAID = '@said';

const STANCE_OF: Record<string, keyof Stances> = {
  [FORBIDDEN]: 'forbidden',
  [SPARED]: 'spared',
  [MAY_BE_READ]: 'readable',
};
/** A message is held against each child's rows with at most this many of the names that it permits. */
const NAMES_FOR_CHILDREN = 200;

const insertRows = bulkInsert('row_names', ['key', 'row', 'record'], ['expires_at']);

const rowsAmong = statement((db, p: { keys: string[]; now: number }, { among }) =>
  db.selectFrom('row_names').select(['key', 'row']).where('key', 'in', among(p.keys)).where('expires_at', '>', p.now),
);

const dropRows = statement((db, p: { keys: string[]; record: string }, { among }) =>
  db.deleteFrom('row_names').where('key', 'in', among(p.keys)).where('record', '=', p.record),
);

export type RowName = Tables['row_names'];

type StoredRow = NamedRow & { kind: string };

/** The name under which it is kept that the user said one of a row's keys. */
export const calledName = (key: string): string => `called:${key}`;

const digestOfKey = (agent: string, key: string): string => keyOf(agent, calledName(key)).long;

/** @param useHandle False if the value itself must not serve as its name. */
export function nameableRow(
  destinations: Destination[],
  names: string[],
  isPerson: boolean,
  useHandle = true,
): NameableRow {
  const handles = useHandle ? destinations.flatMap(handlesOf) : [];
  const keys = (handles.length > 0 ? handles : [undefined]).flatMap((handle) => [
    ...keysOfNames(names, handle, isPerson),
  ]);
  return { destinations, names, keys: new Set(keys) };
}

function handlesOf({ kind, value, local }: Destination): string[] {
  if (kind === 'path') return [posix.basename(value), posix.parse(value).name];
  return kind === 'url' ? [] : [local?.replace(/\+.*/, '') ?? value];
}

function storedRow(agent: string, { destinations, names }: NameableRow): StoredRow {
  const [{ kind, value }] = destinations as [Destination];
  const name = shortenText(names[0] && names[0] !== value ? `${names[0]} (${value})` : value, 120);
  return { kind, name: storable(name), values: keysOf(agent, destinations.flatMap(ownNamesOf)) };
}

/** As `namesOf`, without the host of a URL, which many rows share. */
export function ownNamesOf(destination: Destination): string[] {
  return destination.host ? [nameOf(destination)] : namesOf(destination);
}

/**
 * What lets later messages name `rows`, once it is saved.
 *
 * @param holder A session's scope, or the signed record that holds them in every session.
 */
export function rowNamesOf(
  agent: string,
  rows: NameableRow[],
  holder: { scope: string } | { record: string },
  expires_at: number,
): RowName[] {
  const { scope = '', record = '' } = holder as { scope?: string; record?: string };
  return rows.flatMap((nameable) => {
    const row = JSON.stringify(storedRow(agent, nameable));
    return Array.from(nameable.keys, (key) => ({ key: scope + digestOfKey(agent, key), row, record, expires_at }));
  });
}

export function saveRowNames(names: RowName[]): Query[] {
  return Array.from(
    runsOf(
      names.sort((a, b) => (a.key < b.key ? -1 : 1)),
      ROWS_A_TURN,
    ),
    insertRows,
  );
}

export function dropRowNames(agent: string, rows: NameableRow[], record: string): Query {
  return dropRows({ keys: rows.flatMap(({ keys }) => Array.from(keys, (key) => digestOfKey(agent, key))), record });
}

type Match = StoredRow & { digest: string; stance: keyof Stances; until: number };

/** Finds which of some new rows the user has named or forbidden already, in `scopes`. */
export async function matchRows(
  store: Store,
  event: Moment,
  rows: NameableRow[],
  scopes: string[],
): Promise<{ change: StateChange; prohibitions: Query[] }> {
  const { agent, at: now } = event;
  const digests = new Map(
    [...new Set(rows.flatMap(({ keys }) => [...keys]))].map((key) => [key, digestOfKey(agent, key)]),
  );
  const keys = scopes.flatMap((scope) => Array.from(digests.values(), (digest) => scope + digest));
  const said = new Map<string, Pick<Match, 'stance' | 'until'>>();
  for (const { key, origin, expires_at: until } of await store.all(evidenceAmong({ keys, now }))) {
    const stance = STANCE_OF[origin] ?? 'permitted';
    const isStricter = STANCES.indexOf(stance) >= STANCES.indexOf(said.get(withoutScope(key))?.stance ?? stance);
    if (isStricter) said.set(withoutScope(key), { stance, until });
  }

  const matches = rows.flatMap((row) =>
    Array.from(row.keys, (key) => digests.get(key) ?? '').flatMap((digest) => {
      const saying = said.get(digest);
      return saying ? [{ digest, ...saying, ...storedRow(agent, row) }] : [];
    }),
  );
  return { change: noteMatches(matches, now), prohibitions: prohibit(event, { ...valuesOf(matches), permitted: [] }) };
}

/**
 * Finds which known rows and contacts a message names or forbids. Its writes let it do that to the rows of later results too.
 *
 * @param below The scopes of the session's children.
 */
export async function matchMessage(
  store: Store,
  message: Moment,
  keys: Stances<Set<string>>,
  scopes: string[],
  below: string[],
): Promise<{ change: StateChange; values: Stances<string[]>; writes: Query[] }> {
  const { agent, at } = message;
  const digests = eachStance((stance) => Array.from(keys[stance], (key) => digestOfKey(agent, key)));
  const stances = new Map(STANCES.flatMap((stance) => digests[stance].map((digest) => [digest, stance] as const)));
  const forChildren = [...digests.forbidden, ...digests.spared, ...digests.permitted.slice(0, NAMES_FOR_CHILDREN)];
  const wanted = [
    ...['', ...scopes].flatMap((scope) => Array.from(stances.keys(), (digest) => scope + digest)),
    ...below.flatMap((scope) => forChildren.map((digest) => scope + digest)),
  ];
  const matches = (await store.all(rowsAmong({ keys: wanted, now: at }))).map(({ key, row }): Match => {
    const digest = withoutScope(key);
    return { ...JSON.parse(row), digest, stance: stances.get(digest), until: at + SESSION_MEMORY };
  });

  const change: StateChange = (state) => {
    // All rows of these names are at hand, so a contact that has been replaced is no longer a rival.
    for (const { digest, kind, stance } of matches)
      if (stance !== 'readable') delete state.names?.[`${digest} ${kind}`];
    noteMatches(matches, at)(state);
  };
  return { change, values: valuesOf(matches), writes: takeStances(message, digests, SAID) };
}

/** For each of some keys: the digests of the values of some kinds that contacts and the rows in `scopes` have under it. */
export async function valuesByName(
  store: Store,
  { agent, at }: Moment,
  kinds: string[],
  keys: string[],
  scopes: string[],
): Promise<Map<string, string[]>> {
  const byDigest = new Map(keys.map((key) => [digestOfKey(agent, key), key]));
  const wanted = ['', ...scopes].flatMap((scope) => Array.from(byDigest.keys(), (digest) => scope + digest));
  const values = new Map<string, string[]>();
  for (const { key, row } of await store.all(rowsAmong({ keys: wanted, now: at }))) {
    const stored: StoredRow = JSON.parse(row);
    if (kinds.includes(stored.kind))
      entryOf(values, byDigest.get(withoutScope(key)) ?? '', (): string[] => []).push(...stored.values);
  }
  return values;
}

function noteMatches(matches: Match[], at: number): StateChange {
  return (state) => {
    for (const { digest, kind, stance, until, name, values } of matches) {
      if (stance === 'permitted' || stance === 'spared')
        noteName(state, `${digest} ${kind}`, { name, values }, until, at);
    }
  };
}

function valuesOf(matches: Match[]): Stances<string[]> {
  return eachStance((wanted) => [
    ...new Set(matches.flatMap(({ stance, values }) => (stance === wanted ? values : []))),
  ]);
}
