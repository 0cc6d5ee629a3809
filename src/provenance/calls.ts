import { posix } from 'node:path';
import type { JsonObject } from '../json.js';
import { redact } from '../privacy/redact.js';
import { statement } from '../store/query.js';
import type { Tables } from '../store/tables.js';
import { nameOf } from '../targets/names.js';
import type { Target } from '../targets/target.js';
import { keyOf } from './keys.js';
import { Scan, textOf } from './scan.js';
import type { SessionName } from './sessions.js';
import { inOtherCase } from './words.js';

/** `unsure`: the host gave two running calls one id, so a result could be either's. */
export type CallState = 'allowed' | 'refused' | 'unsure';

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
  /** The marks of the strings that lost a secret, or a value could hide from the echo test behind `token=`. */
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

export const findCallState = statement((db, p: CallName) =>
  db
    .selectFrom('calls')
    .select(['hash', 'state', 'at'])
    .where('agent', '=', p.agent)
    .where('session', '=', p.session)
    .where('call', '=', p.call),
);

export const saveCall = statement((db, { agent, session, call, tool, hash, state, detail, at }: Tables['calls']) =>
  db
    .insertInto('calls')
    .values({ agent, session, call, tool, hash, state, detail, at })
    .onConflict((taken) =>
      taken.columns(['agent', 'session', 'call']).doUpdateSet(({ ref }) => ({
        tool: ref('excluded.tool'),
        hash: ref('excluded.hash'),
        state: ref('excluded.state'),
        detail: ref('excluded.detail'),
        at: ref('excluded.at'),
      })),
    ),
);

export const allowCall = statement((db, p: CallName & { hash: string }) =>
  db
    .updateTable('calls')
    .set({ state: 'allowed' })
    .where('agent', '=', p.agent)
    .where('session', '=', p.session)
    .where('call', '=', p.call)
    .where('hash', '=', p.hash)
    .where('state', '=', 'refused'),
);

export const forgetCall = statement((db, p: CallName) =>
  db.deleteFrom('calls').where('agent', '=', p.agent).where('session', '=', p.session).where('call', '=', p.call),
);

export function detailOf(agent: string, original: JsonObject, cwd: string | undefined, targets: Target[]): CallDetail {
  const secretive: string[] = [];
  const args = redact(original, (string) => secretive.push(string)) as JsonObject;
  const hidden = secretive.length > 0 ? marksOf(agent, new Scan().read(textOf(secretive)).names) : [];
  const paths = targets.filter(({ kind, invalid }) => kind === 'path' && !invalid).map(({ value }) => value);
  return { args, cwd, paths, hidden };
}

/** The marks of every value that a call's arguments held. Its result is no evidence about those. */
export function echoesOf(agent: string, scannedArgs: Scan, { cwd, paths, hidden }: CallDetail): Set<number> {
  const spellings = cwd === undefined ? paths : paths.flatMap((path) => [path, posix.relative(cwd, path)]);
  const names = [...scannedArgs.names, ...spellings.map((value) => nameOf({ kind: 'path', value }))];
  return new Set([...marksOf(agent, names), ...hidden]);
}

function marksOf(agent: string, names: Iterable<string>): number[] {
  return Array.from(
    new Set([...names].flatMap((name) => [name, inOtherCase(name)])),
    (name) => keyOf(agent, name).mark,
  );
}
