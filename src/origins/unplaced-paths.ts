import { type Query, statement } from '../store/query.js';
import { deleteBy, insertInto } from '../store/statements.js';
import type { Tables } from '../store/tables.js';
import type { Place } from '../targets/kinds/path.js';
import { nameOf } from '../targets/names.js';
import { giveOriginInSession, keysOf, type Moment } from './evidence.js';
import { resolvePaths } from './named.js';

/** Relative paths that the user named before the session had a cwd. The check that brings one resolves them. */
export type UnplacedPaths = Tables['unplaced_paths'];

export const saveUnplaced = insertInto('unplaced_paths', ['agent', 'session', 'event', 'at', 'paths']);

export const unplacedAmong = statement((db, p: { agent: string; names: string[] }, { among }) =>
  db.selectFrom('unplaced_paths').selectAll().where('agent', '=', p.agent).where('session', 'in', among(p.names)),
);

const remove = deleteBy('unplaced_paths', 'agent', 'session', 'event');

export function keysOfPaths(agent: string, paths: string[], place: Place): string[] {
  return keysOf(agent, resolvePaths(paths, place).map(nameOf));
}

/** The keys of the paths as `place` resolves them, and the writes that give those the origin `user`. */
export function resolveUnplaced(row: UnplacedPaths & Moment, place: Place): { keys: string[]; writes: Query[] } {
  const keys = keysOfPaths(row.agent, JSON.parse(row.paths), place);
  return { keys, writes: [...giveOriginInSession(row, keys, 'user'), remove(row)] };
}
