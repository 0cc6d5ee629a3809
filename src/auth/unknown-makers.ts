import type { Tables } from '../store/tables.js';
import { FOREVER, HOUR } from '../util/time.js';

type Row = Tables['tokens'];

/** The first release did not record who made a token. Its tokens have this as their maker. */
export const UNKNOWN_MAKER = 'unknown';

/** When a token stops working, because one that could have made it ends. */
export interface Hold {
  at: number;
  maker: string;
}

function endOf({ expires_at, revoked_at }: Row): number {
  return Math.min(expires_at ?? FOREVER, revoked_at ?? FOREVER);
}

function isConsoleSession({ name, created_at, expires_at }: Row): boolean {
  return name === 'console' && (expires_at ?? FOREVER) <= created_at + 8 * HOUR;
}

export function couldHaveMade(maker: Row, made: Row): boolean {
  const hadTheScope =
    maker.scope === 'host' ? made.scope === 'role' : maker.scope === 'admin' && !isConsoleSession(maker);
  const hadTheRight = hadTheScope && (maker.agent === null || maker.agent === made.agent);
  const wasLive = maker.created_at <= made.created_at && made.created_at <= endOf(maker);
  return made.made_by === UNKNOWN_MAKER && made.id !== maker.id && hadTheRight && wasLive;
}

/** By token id. A token that a held one could have made is held too. */
export function holdsAmong(oldestFirst: Row[]): Map<string, Hold> {
  const holds = new Map<string, Hold>();
  const makers: Row[] = [];
  for (const row of oldestFirst) {
    for (const maker of makers.filter((maker) => couldHaveMade(maker, row))) {
      const at = Math.min(endOf(maker), holds.get(maker.id)?.at ?? FOREVER);
      if (at < (holds.get(row.id)?.at ?? endOf(row))) holds.set(row.id, { at, maker: maker.id });
    }
    if (row.scope !== 'role') makers.push(row);
  }
  return holds;
}
