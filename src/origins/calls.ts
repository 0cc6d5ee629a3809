import { posix } from 'node:path';
import type { Target } from '../schema/target.js';
import { mustChange, type Query, statement } from '../store/query.js';
import { deleteBy, insertInto, selectBy, updateBy } from '../store/statements.js';
import type { Tables } from '../store/tables.js';
import { nameOf } from '../targets/names.js';
import { redact } from '../targets/redact/redact.js';
import type { JsonObject } from '../util/json.js';
import { keyOf } from './keys.js';
import { Scan, textOf } from './scan.js';
import type { SessionName } from './sessions.js';
import { inOtherCase } from './words.js';

const PROGRESS = ['hash', 'state', 'at', 'paid', 'running', 'shared'] as const;

/** What became of the checks under one call id. */
export type CallProgress = Pick<Tables['calls'], (typeof PROGRESS)[number]>;

export interface CallName extends SessionName {
  call: string;
}

/** What is kept of a call's arguments until its result comes. */
export interface CallDetail {
  /** Without secrets. */
  args: JsonObject;
  cwd?: string | undefined;
  /** Its path targets, in canonical form. */
  paths: string[];
  /** Digests of the values in strings that lost a secret. Without them, a value behind `token=` could come back as trusted. */
  hidden: number[];
}

export const findCall = selectBy('calls', 'agent', 'session', 'call');

export const findProgress = statement((db, { agent, session, call }: CallName) =>
  db
    .selectFrom('calls')
    .select(PROGRESS)
    .where(({ and }) => and({ agent, session, call })),
);

export const saveCall = insertInto(
  'calls',
  ['agent', 'session', 'call', 'tool', 'hash', 'state', 'detail', 'at', 'paid', 'running', 'shared'],
  ['agent', 'session', 'call'],
);

export const saveProgress = updateBy('calls', ['agent', 'session', 'call'], ['state', 'at', 'running', 'shared']);

const updateAllowed = updateBy('calls', ['agent', 'session', 'call', 'state'], ['paid', 'running']);

/** It is a `Conflict` if the call's result has come meanwhile, since the check is then no repeat. */
export function saveRepeat(call: Tables['calls']): Query {
  return mustChange(updateAllowed(call));
}

const remove = deleteBy('calls', 'agent', 'session', 'call', 'hash', 'running');

const countDown = statement((db, { agent, session, call, hash, running }: Tables['calls']) =>
  db
    .updateTable('calls')
    .set((row) => ({ running: row('running', '-', 1), state: 'refused' }))
    .where(({ and }) => and({ agent, session, call, hash, running })),
);

/** Notes that a result has come, after which the same check is a new call. A check since `call` was read is a `Conflict`. */
export function finishCall(call: Tables['calls']): Query {
  return mustChange(call.running > 1 ? countDown(call) : remove(call));
}

export function callDetailOf(
  agent: string,
  original: JsonObject,
  cwd: string | undefined,
  targets: Target[],
): CallDetail {
  const secretive: string[] = [];
  const args = redact(original, (string) => secretive.push(string)) as JsonObject;
  const hidden = secretive.length > 0 ? digestsOf(agent, new Scan().read(textOf(secretive)).names) : [];
  const paths = targets.filter(({ kind, invalid }) => kind === 'path' && !invalid).map(({ value }) => value);
  return { args, cwd, paths, hidden };
}

/** The digests of every value that a call's arguments held. Its result is no evidence about those. */
export function echoesOf(agent: string, scannedArgs: Scan, { cwd, paths, hidden }: CallDetail): Set<number> {
  const spellings = cwd === undefined ? paths : paths.flatMap((path) => [path, posix.relative(cwd, path)]);
  const names = [...scannedArgs.names, ...spellings.map((value) => nameOf({ kind: 'path', value }))];
  return new Set([...digestsOf(agent, names), ...hidden]);
}

function digestsOf(agent: string, names: Iterable<string>): number[] {
  return Array.from(
    new Set([...names].flatMap((name) => [name, inOtherCase(name)])),
    (name) => keyOf(agent, name).short,
  );
}
