import { z } from 'zod';
import type { Verifier } from '../auth/verifier.js';
import type { GateParts } from '../gate/parts.js';
import type { StoredLineage } from '../origins/lineages.js';
import { parentRolesOf, stateOf } from '../origins/session-state.js';
import { zoneSchema } from '../schema/memory-record.js';
import type { Actor } from '../schema/memory-requests.js';
import { ZonegateError } from '../util/errors.js';

export interface MemoryParts extends GateParts {
  verifier: Verifier;
}

const rightsSchema = z.object({ recalls: z.array(zoneSchema), writes: z.boolean(), reported: z.boolean() });

/** What an actor may do with memory: what its role may, and its parents' roles too. */
export type Rights = z.infer<typeof rightsSchema>;

/** Stores what the host says about the actor's session. */
export function openSession({ openings }: MemoryParts, actor: Actor): Promise<void> {
  const { agent, session, role, parent, subject, limits } = actor;
  return openings.open(agent, { session, role, parent, subject, limits });
}

/** Where the actor's session stands now, and its rights there. A role that the policy lacks has none. */
export async function admit(
  { lineages, policies }: MemoryParts,
  actor: Actor,
): Promise<Rights & { lineage: StoredLineage }> {
  const lineage = await lineages.read(actor);
  const { engine } = await policies.refresh();
  const rights = engine.query('zonegate/memory/rights', { role: actor.role, parent_roles: parentRolesIn(lineage) });
  return { ...rightsSchema.parse(rights), lineage };
}

export function parentRolesIn({ names, rows }: StoredLineage): string[][] | undefined {
  return parentRolesOf(names.map((name) => stateOf(rows.get(name))));
}

export function roleMayNot(role: string, what: string): ZonegateError {
  return new ZonegateError('forbidden', `The role "${role}", or that of a parent session, may not ${what}`);
}
