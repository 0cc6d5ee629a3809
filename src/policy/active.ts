import type { AuditLog } from '../audit/log.js';
import type { Verifier } from '../signing/verifier.js';
import { statement } from '../store/query.js';
import type { Store } from '../store/store.js';
import { type Bundle, defaultBundle } from './bundle.js';
import { loadPolicy, type Policy } from './policy.js';
import type { Site } from './site.js';

/** Part of each check's one read, so that no sidecar decides by a policy that has been replaced. */
export const newestPolicyVersion = statement((db, _: object) =>
  db.selectFrom('policy_versions').select('version').orderBy('version', 'desc').limit(1),
);

export interface PolicyParts {
  store: Store;
  audit: AuditLog;
  verifier: Verifier;
  site: Site;
  /** Stands in for the bundle that ships with Zonegate. */
  bundle?: Bundle | undefined;
}

/** The policy that decides now. */
export class ActivePolicy {
  current: Policy;

  private constructor({ site, bundle = defaultBundle() }: PolicyParts) {
    this.current = loadPolicy(bundle, 0, site);
  }

  static async open(parts: PolicyParts): Promise<ActivePolicy> {
    return new ActivePolicy(parts);
  }

  /** Catches up with the store's newest version. True if `current` changed. */
  async follow(_newest: number): Promise<boolean> {
    return false;
  }
}
