import { LRUCache } from 'lru-cache';
import type { Store } from '../store/store.js';
import { ZonegateError } from '../util/errors.js';
import { limits } from '../util/limits.js';
import { scopeOf, subjectScopeOf } from './keys.js';
import { namesUpFrom, type SessionName, type SessionRows, sessionsAmong } from './sessions.js';

/** Where a session stands: the sessions whose word counts in it, and whom it serves. */
export interface Lineage {
  /** The session itself, its parent, and so on upwards. */
  names: string[];
  /** The `scopeOf` each. */
  scopes: string[];
  /** Empty if it has none. */
  subject: string;
  subjectScope: string;
}

export type StoredLineage = Lineage & { rows: SessionRows };

/** All that stays of an erased session is a row under this name, so that nothing more is stored for it. */
export const erasedName = (scope: string): string => `\n${scope}`;

/** The rows to read in order to confirm a lineage. */
export function rowNamesOfLineage({ names, scopes }: Lineage): string[] {
  return [...names, ...scopes.map(erasedName)];
}

export function lineageOf(agent: string, names: string[], subject: string): Lineage {
  return {
    names,
    scopes: names.map((name) => scopeOf(agent, name)),
    subject,
    subjectScope: subjectScopeOf(agent, subject),
  };
}

/** Why nothing may be done in a session, given the rows of its confirmed lineage. */
export function whyClosed({ names, scopes }: Lineage, rows: SessionRows): ZonegateError | undefined {
  const erased = scopes.findIndex((scope) => rows.has(erasedName(scope)));
  if (erased >= 0)
    return new ZonegateError('session_refused', `The session "${names[erased]}" was erased. Start a new one`);
  const above = rows.get(names.at(-1) ?? '')?.parent;
  // The limits of a parent that is left out would not hold.
  if (above && !names.includes(above))
    return new ZonegateError(
      'session_refused',
      `A session may have at most ${limits.sessionDepth - 1} parents above it`,
    );
  return undefined;
}

/** Remembers lineages, so that one read can fetch all of a session's rows. That read then confirms the lineage, or corrects it. */
export class Lineages {
  readonly #known = new LRUCache<string, Lineage>({ max: 20_000 });

  constructor(private readonly store: Store) {}

  known({ agent, session }: SessionName): Lineage {
    const key = `${agent}\n${session}`;
    const known = this.#known.get(key);
    if (known) return known;
    const alone = lineageOf(agent, [session], '');
    this.#known.set(key, alone);
    return alone;
  }

  /** Whether `rows` bear a lineage out. If not, what they show is `known` from now on. */
  confirm(agent: string, lineage: Lineage, rows: SessionRows): boolean {
    const [session = ''] = lineage.names;
    const names = namesUpFrom(session, rows);
    const subject = rows.get(session)?.subject ?? '';
    const isSame = names.length === lineage.names.length && names.every((name, at) => name === lineage.names[at]);
    if (isSame && subject === lineage.subject) return true;
    this.#known.set(`${agent}\n${session}`, lineageOf(agent, names, subject));
    return false;
  }

  /** A session's lineage as it is stored, with its rows. Throws if the session is closed. */
  async read(name: SessionName): Promise<StoredLineage> {
    for (;;) {
      const lineage = this.known(name);
      const found = await this.store.all(sessionsAmong({ agent: name.agent, names: rowNamesOfLineage(lineage) }));
      const rows = new Map(found.map((row) => [row.name, row]));
      if (!this.confirm(name.agent, lineage, rows)) continue;
      const refusal = whyClosed(lineage, rows);
      if (refusal) throw refusal;
      return { ...lineage, rows };
    }
  }
}
