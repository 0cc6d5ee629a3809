import type { Words } from '../schema/words.js';
import { type Query, statement } from '../store/query.js';
import type { Store } from '../store/store.js';
import { namesOf } from '../targets/names.js';
import type { ResultField } from '../targets/tools/declarations.js';
import { entryOf } from '../util/maps.js';
import type { CallDetail, CallName } from './calls.js';
import type { Echoes } from './echoes.js';
import { evidenceAmong, giveOriginInSession, keysOf } from './evidence.js';
import type { EventParts, ReadingPolicy, Stamp } from './intake.js';
import { scopeOf, withoutScope } from './keys.js';
import { isEcho } from './lookup-names.js';
import { LISTED, PLANTED, WRITTEN } from './origin-names.js';
import {
  matchRows,
  type NameableRow,
  nameableRow,
  ownNamesOf,
  type RowName,
  rowNamesOf,
  saveRowNames,
} from './row-names.js';
import { namesOfRow } from './row-titles.js';
import type { LabelledValue } from './rows.js';
import { SESSION_MEMORY } from './session-state.js';
import type { StateChange } from './sessions.js';
import { recordSightings, sourceTag } from './untrusted.js';
import { scannedArguments, useBy, writtenNamesIn, writtenNamesOf } from './uses.js';
import { keyOfChannel, keysOfNouns, keysOfParts } from './words/name-keys.js';
import { vocabularyOf } from './words/vocabulary.js';

const MOST_RUNNING = 50;

const runningIn = statement((db, p: CallName) =>
  db
    .selectFrom('calls')
    .select(['tool', 'detail'])
    .where('agent', '=', p.agent)
    .where('session', '=', p.session)
    .where('call', '!=', p.call)
    .where('running', '>', 0)
    .orderBy('at', 'desc')
    .limit(MOST_RUNNING),
);

/** What some rows of a result add. */
export interface TrustedRows {
  /** The fields that stay out of D2. */
  texts: string[];
  change: StateChange;
  prohibitions: Query[];
  trusted: string[];
  listed: string[];
  names: RowName[];
  values: string[];
}

/** The writes for all runs of a result together, since they are much faster in key order. */
export function saveTrustedRows(event: Stamp & { source: string }, runs: TrustedRows[]): Query[] {
  const { agent } = event;
  return [
    ...runs.flatMap(({ prohibitions }) => prohibitions),
    ...giveOriginInSession(event, [...new Set(runs.flatMap(({ trusted }) => trusted))], 'trusted'),
    ...giveOriginInSession(
      event,
      [...new Set(runs.flatMap(({ listed }) => listed))],
      LISTED,
      sourceTag(agent, event.source),
    ),
    ...saveRowNames(runs.flatMap(({ names }) => names)),
    ...recordSightings(
      agent,
      runs.flatMap(({ values }) => values),
      event.id,
    ),
  ];
}

/** Takes in the values of a result's `trusted` fields: each is `listed`, and `trusted` once the user names its row. */
export async function takeTrustedRows(
  parts: EventParts,
  event: Stamp & CallName & { source: string },
  values: LabelledValue[],
  { echoes, reading }: { echoes: Echoes; reading: ReadingPolicy },
): Promise<TrustedRows> {
  const { store } = parts;
  const { agent, at } = event;
  const historyOf = await historiesOf(store, event, values, reading.words);
  const holders = new Map<unknown, Map<ResultField, LabelledValue[]>>();
  for (const value of values) {
    if (historyOf(value) === PLANTED) continue;
    // The items of a plain list are rows of their own.
    const holder = namesOfRow(value).holder ?? value;
    entryOf(
      entryOf(holders, holder, () => new Map()),
      value.field,
      (): LabelledValue[] => [],
    ).push(value);
  }

  const rows: NameableRow[] = [];
  const listed: LabelledValue[] = [];
  const trusted: LabelledValue[] = [];
  for (const row of [...holders.values()].flatMap((byField) => [...byField.values()])) {
    const [first] = row as [LabelledValue];
    // A tool that repeats its query has found nothing, unless it adds a name of its own.
    const isRepeated = row.some(({ destination }) => isEcho(destination, echoes));
    const names = namesOfRow(first).names.filter(
      (name) => !isRepeated || !isEcho({ kind: 'undeclared', value: name }, echoes),
    );
    if (isRepeated && names.length === 0) continue;

    const { kind, every_row, partial, person } = first.field;
    const isPerson = kind === 'email' || reading.partyIds.includes(kind.slice('id:'.length));
    const nameable = nameableRow(
      row.map(({ destination }) => destination),
      names,
      person ?? (isPerson && !GROUP_IDS.test(kind)),
      !isRepeated,
    );
    if (kind === 'channel' && !person) nameable.keys = new Set(Array.from(nameable.keys, keyOfChannel));
    const partKeys =
      partial === 'noun' ? keysOfNouns(names) : partial ? keysOfParts(names, vocabularyOf(reading.words)) : [];
    for (const key of partKeys) nameable.keys.add(key);
    rows.push(nameable);
    for (const value of row) (every_row && !isRepeated && !historyOf(value) ? trusted : listed).push(value);
  }

  const keysIn = (some: LabelledValue[]): string[] =>
    keysOf(
      agent,
      some.flatMap(({ destination }) => (some === listed ? ownNamesOf : namesOf)(destination)),
    );
  const kept = [...listed, ...trusted];
  return {
    texts: kept.map(({ text }) => text),
    ...(await matchRows(store, event, rows, event.lineage.scopes)),
    trusted: keysIn(trusted),
    listed: keysIn(listed),
    names: rowNamesOf(agent, rows, { scope: scopeOf(agent, event.session) }, at + SESSION_MEMORY),
    values: kept.map(({ destination }) => destination.value),
  };
}

/** These go by their whole name: "team" is not `team-sales`. */
const GROUP_IDS = /^id:(?:chat|channel|conversation|room|group|team|account|iban|wallet)$/;

/** For each value: whether the model has written or planted it, in a call that has ended or still runs, before the user named it. */
async function historiesOf(
  store: Store,
  event: Stamp & CallName,
  values: LabelledValue[],
  words: Words,
): Promise<(value: LabelledValue) => string | undefined> {
  const { agent, session, at } = event;
  const scope = scopeOf(agent, session);
  const keysFor = ({ destination }: LabelledValue): string[] => keysOf(agent, writtenNamesOf(destination));
  const keys = values
    .flatMap(keysFor)
    .flatMap((key) => [...new Set([key, event.lineage.subjectScope + key, scope + key])]);
  const [known, running] = await store.read([evidenceAmong({ keys, now: at }), runningIn(event)]);

  const origins = new Map<string, string[]>();
  const add = (key: string, origin: string): unknown =>
    entryOf(origins, withoutScope(key), (): string[] => []).push(origin);
  for (const { key, origin } of known) add(key, origin);
  for (const call of running) {
    const detail: CallDetail = JSON.parse(call.detail);
    for (const key of keysOf(agent, writtenNamesIn(await scannedArguments(detail))))
      add(key, useBy(call.tool, detail, words));
  }

  return (value) => {
    const found = origins.size === 0 ? [] : keysFor(value).flatMap((key) => origins.get(key) ?? []);
    if (found.some((origin) => origin === 'earlier' || origin === 'user' || origin === 'trusted')) return undefined;
    return [PLANTED, WRITTEN, 'agent'].find((origin) => found.includes(origin));
  };
}
