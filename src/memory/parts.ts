import { ZonegateError } from '../errors.js';
import type { GateParts } from '../gate/check.js';
import type { Verifier } from '../signing/verifier.js';
import type { Zone } from './record.js';

export interface MemoryParts extends Omit<GateParts, 'seal'> {
  verifier: Verifier;
}

/** The role's row of the role table. A role that it lacks may do nothing. */
export async function rightsOf(parts: MemoryParts, role: string): Promise<{ recalls: Zone[]; writes: boolean }> {
  const { roles } = (await parts.policies.refresh()).config;
  const { recalls = [], writes = false } = (Object.hasOwn(roles, role) && roles[role]) || {};
  return { recalls, writes };
}

export function roleMayNot(role: string, what: string): ZonegateError {
  return new ZonegateError('forbidden', `The role "${role}" may not ${what}`);
}
