import type { Verifier } from '../auth/verifier.js';
import type { GateParts } from '../gate/parts.js';
import type { Lineage, Lineages, SessionRows } from '../origins/lineages.js';
import { parentRolesOf, stateOf } from '../origins/session-state.js';
import type { Config } from '../policy/config.js';
import { type Zone, zoneSchema } from '../schema/memory-record.js';
import type { Actor } from '../schema/memory-requests.js';
import { ZonegateError } from '../util/errors.js';

export interface MemoryParts extends GateParts {
  verifier: Verifier;
}

/** What an actor may do with memory: what its role may, and its parents' roles too. */
export interface Rights {
  recalls: Zone[];
  writes: boolean;
  reported: boolean;
}

/** Stores what the host says about the actor's session, and gives the actor's rights. A role that the policy lacks has none. */
export async function admit(parts: MemoryParts, actor: Actor): Promise<Rights & { subject: string }> {
  const { agent, session, role, parent, subject, limits } = actor;
  await parts.openings.open(agent, { session, role, parent, subject, limits });
  const lineage = await parts.lineages.read(actor);
  const roles = new Map(Object.entries((await parts.policies.refresh()).config.roles));
  const handedDown = (names: string[]): string[] =>
    names.flatMap((name) => [name, ...(roles.get(name)?.delegates_to ?? [])]);
  const bounds = [[role], ...(parentRolesIn(lineage) ?? []).map(handedDown)].map((names) =>
    names.flatMap((name) => roles.get(name) ?? []),
  );
  const allMay = (test: (role: Config['roles'][string]) => boolean | undefined): boolean =>
    bounds.every((some) => some.some(test));
  return {
    subject: lineage.subject,
    recalls: zoneSchema.options.filter((zone) => allMay(({ recalls }) => recalls?.includes(zone))),
    writes: allMay(({ writes }) => writes),
    reported: allMay(({ reported = true }) => reported),
  };
}

export function parentRolesIn({ names, rows }: { names: string[]; rows: SessionRows }): string[][] | undefined {
  return parentRolesOf(names.map((name) => stateOf(rows.get(name))));
}

export function roleMayNot(role: string, what: string): ZonegateError {
  return new ZonegateError('forbidden', `The role "${role}", or that of a parent session, may not ${what}`);
}

/** The actor's lineage, read again within a write. Throws if the session has been bound or erased since it was admitted. */
export async function requireSubject(
  lineages: Lineages,
  actor: Actor,
  subject: string,
): Promise<Lineage & { rows: SessionRows }> {
  const lineage = await lineages.read(actor);
  if (lineage.subject === subject) return lineage;
  throw new ZonegateError('conflict', `The session "${actor.session}" was bound to a subject meanwhile`);
}
