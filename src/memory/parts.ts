import type { Verifier } from '../auth/verifier.js';
import type { GateParts } from '../gate/parts.js';
import type { Zone } from '../schema/memory-record.js';
import { ZonegateError } from '../util/errors.js';

export interface MemoryParts extends GateParts {
  verifier: Verifier;
}

/** The role's row of the role table. A role that it lacks may do nothing. */
export async function rightsOf(
  parts: MemoryParts,
  role: string,
): Promise<{ recalls: Zone[]; writes: boolean; reported: boolean }> {
  const { roles } = (await parts.policies.refresh()).config;
  const { recalls = [], writes = false, reported = true } = (Object.hasOwn(roles, role) && roles[role]) || {};
  return { recalls, writes, reported };
}

export function roleMayNot(role: string, what: string): ZonegateError {
  return new ZonegateError('forbidden', `The role "${role}" may not ${what}`);
}
