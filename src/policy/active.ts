import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Verifier } from '../auth/verifier.js';
import type { AuditLog } from '../log/audit-log.js';
import { DEPLOYMENT } from '../log/chain.js';
import { signedClaimsSchema } from '../schema/signed.js';
import type { Store } from '../store/store.js';
import { ZonegateError } from '../util/errors.js';
import { toIso } from '../util/time.js';
import { type Bundle, defaultBundle } from './bundle.js';
import { loadPolicy, type Policy, refusingPolicy } from './policy.js';
import type { Site } from './site.js';
import { BUNDLE_TYPE, badBundle, layOver, revisionOf, type UserBundle } from './user-bundle.js';
import { newestPolicyVersion, saveVersion, storedBundle, type VersionInfo, versionsBefore } from './versions.js';

const MAX_VERSION = 10 ** 15;

const claimsSchema = signedClaimsSchema.extend({ version: z.int().min(1).max(MAX_VERSION), digest: z.string() });

export const followingSchema = z.object({
  url: z.string().describe('Without its query'),
  checkedAt: z.iso.datetime().optional(),
  error: z.string().optional().describe('Why the last poll failed'),
});

export interface PolicyParts {
  store: Store;
  audit: AuditLog;
  verifier: Verifier;
  site: Site;
  /** Stands in for the bundle that ships with Zonegate. */
  bundle?: Bundle | undefined;
}

/** The policy that decides now: the newest version in the store, over the base of this release. */
export class ActivePolicy {
  current: Policy;
  /** Set while this sidecar follows a bundle URL. */
  following: z.infer<typeof followingSchema> | undefined;
  readonly base: Bundle;
  site: Site;

  private constructor(private readonly parts: PolicyParts) {
    this.base = parts.bundle ?? defaultBundle();
    this.site = parts.site;
    this.current = loadPolicy(this.base, 0, this.site);
  }

  static async open(parts: PolicyParts): Promise<ActivePolicy> {
    const policies = new ActivePolicy(parts);
    await policies.refresh();
    return policies;
  }

  /** `current`, once it has caught up with what other sidecars may have stored. */
  async refresh(): Promise<Policy> {
    const [newest] = await this.parts.store.all(newestPolicyVersion({}));
    await this.follow(newest?.version ?? 0);
    return this.current;
  }

  /** Catches up with the store's newest version. True if `current` changed. */
  async follow(newest: number): Promise<boolean> {
    return newest > this.current.version && this.#advanceTo(await this.#load(newest));
  }

  /** Protects these files from now on. It is called again and again, so a load that overtakes it does no harm. */
  async protectSettings(settings: string[]): Promise<void> {
    if (!isDeepStrictEqual(settings, this.site.settings)) this.site = { ...this.site, settings };
    const { version, site } = this.current;
    if (site === this.site) return;
    const policy = version === 0 ? loadPolicy(this.base, 0, this.site) : await this.#load(version);
    if (this.current.version === version) this.current = policy;
  }

  /** Stores a signed bundle and decides by it from now on. If it is refused, nothing changes. */
  async activate(bundle: UserBundle, verifier = this.parts.verifier): Promise<void> {
    const { signature, digest } = bundle;
    if (signature === undefined) throw badBundle('it is not signed');
    const { version, iss: signer, ...signed } = await verifier.verify(signature, BUNDLE_TYPE, claimsSchema);
    if (signed.digest !== digest) throw badBundle('its signature is for another bundle');
    const policy = loadPolicy(layOver(this.base, bundle), version, this.site);

    await this.parts.audit.record(DEPLOYMENT, async ({ now }) => {
      const [newest] = await this.versions({ limit: 1 });
      if (newest?.version === version && newest.digest === digest) return undefined;
      if (newest && newest.version >= version) {
        const why = `it is signed as version ${version}, and version ${newest.version} is active`;
        throw new ZonegateError('conflict', `The bundle is refused: ${why}`);
      }
      return {
        type: 'policy_activated',
        fields: { version, revision: policy.revision, digest, signer, mode: policy.config.mode },
        writes: [
          await verifier.acceptSignature(signer),
          ...saveVersion({ version, digest, signature, signer, activated_at: now }, bundle),
        ],
      };
    });
    this.#advanceTo(policy);
  }

  /** Newest first. */
  async versions({ before = MAX_VERSION + 1, limit }: { before?: number; limit: number }): Promise<VersionInfo[]> {
    const rows = await this.parts.store.all(versionsBefore({ before, limit }));
    return rows.map(({ version, digest, signer, activated_at }) => ({
      version,
      revision: revisionOf(this.base, digest),
      digest,
      signer,
      activatedAt: toIso(activated_at),
    }));
  }

  async #load(version: number): Promise<Policy> {
    try {
      return loadPolicy(layOver(this.base, await storedBundle(this.parts.store, version)), version, this.site);
    } catch (error) {
      if (!(error instanceof ZonegateError && error.code === 'invalid_bundle')) throw error;
      const [stored] = await this.versions({ before: version + 1, limit: 1 });
      const fault = `version ${version} cannot be loaded from the store. ${error.message}`;
      return refusingPolicy({ ...this.base, revision: stored?.revision ?? '' }, version, this.site, fault);
    }
  }

  // Loads may finish in any order.
  #advanceTo(policy: Policy): boolean {
    if (policy.version <= this.current.version) return false;
    this.current = policy;
    return true;
  }
}
