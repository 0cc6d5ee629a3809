import { posix } from 'node:path';
import type { ExpressionBuilder } from 'kysely';
import type { Target } from '../schema/target.js';
import { mustChange, type Query, statement } from '../store/query.js';
import type { Tables } from '../store/tables.js';
import { nameOf } from '../targets/names.js';
import { redact } from '../targets/redact/redact.js';
import type { JsonObject } from '../util/json.js';
import { keyOf } from './keys.js';
import { Scan, textOf } from './scan.js';
import type { SessionName } from './sessions.js';
import { inOtherCase } from './words.js';

/** What became of the checks under one call id. */
export type CallProgress = Pick<Tables['calls'], 'hash' | 'state' | 'at' | 'paid' | 'running' | 'shared'>;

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

export const findCall = statement((db, p: CallName) =>
  db
    .selectFrom('calls')
    .selectAll()
    .where('agent', '=', p.agent)
    .where('session', '=', p.session)
    .where('call', '=', p.call),
);

export const findProgress = statement((db, p: CallName) =>
  db
    .selectFrom('calls')
    .select(['hash', 'state', 'at', 'paid', 'running', 'shared'])
    .where('agent', '=', p.agent)
    .where('session', '=', p.session)
    .where('call', '=', p.call),
);

const CHANGING = ['tool', 'hash', 'state', 'detail', 'at', 'paid', 'running', 'shared'] as const;

export const saveCall = statement((db, p: Tables['calls']) => {
  const { agent, session, call, tool, hash, state, detail, at, paid, running, shared } = p;
  return db
    .insertInto('calls')
    .values({ agent, session, call, tool, hash, state, detail, at, paid, running, shared })
    .onConflict((taken) =>
      taken
        .columns(['agent', 'session', 'call'])
        .doUpdateSet(({ ref }) => Object.fromEntries(CHANGING.map((column) => [column, ref(`excluded.${column}`)]))),
    );
});

export const saveProgress = statement(
  (db, { agent, session, call, state, at, running, shared }: CallName & CallProgress) =>
    db
      .updateTable('calls')
      .set({ state, at, running, shared })
      .where('agent', '=', agent)
      .where('session', '=', session)
      .where('call', '=', call),
);

const asItWas =
  ({ agent, session, call, hash, running }: Tables['calls']) =>
  ({ and }: ExpressionBuilder<Tables, 'calls'>) =>
    and({ agent, session, call, hash, running });

const remove = statement((db, p: Tables['calls']) => db.deleteFrom('calls').where(asItWas(p)));

const countDown = statement((db, p: Tables['calls']) =>
  db
    .updateTable('calls')
    .set((row) => ({ running: row('running', '-', 1), state: 'refused' }))
    .where(asItWas(p)),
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
