import { ZonegateError } from '../errors.js';
import type { GateParts } from '../gate/check.js';
import { newestPolicyVersion } from '../policy/active.js';
import type { Policy } from '../policy/policy.js';
import type { Verifier } from '../signing/verifier.js';
import type { Zone } from './record.js';

export interface MemoryParts extends GateParts {
  verifier: Verifier;
}

/** The policy in force, even if another sidecar took it in. */
export async function newestPolicy({ store, policies }: MemoryParts): Promise<Policy> {
  const [newest] = await store.all(newestPolicyVersion({}));
  if (newest && newest.version > policies.current.version) await policies.follow(newest.version);
  return policies.current;
}

/** The role's row of the role table. A role that it lacks may do nothing. */
export async function rightsOf(parts: MemoryParts, role: string): Promise<{ recalls: Zone[]; writes: boolean }> {
  const { roles } = (await newestPolicy(parts)).config;
  const { recalls = [], writes = false } = (Object.hasOwn(roles, role) && roles[role]) || {};
  return { recalls, writes };
}

export function roleMayNot(role: string, what: string): ZonegateError {
  return new ZonegateError('forbidden', `The role "${role}" may not ${what}`);
}
