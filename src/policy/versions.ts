import { z } from 'zod';
import { type Query, query, statement } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import { ZonegateError } from '../util/errors.js';
import { badBundle, bundleFromText, bundleJson, EMPTY_BUNDLE, type UserBundle } from './user-bundle.js';

export type VersionRow = Tables['policy_versions'];

export const versionInfoSchema = z.object({
  version: z.int(),
  revision: z.string().describe('What its decisions carry, with the base of this release'),
  digest: z.string().describe("Of the user's bundle alone"),
  signer: z.string().describe('The id of the key'),
  activatedAt: z.iso.datetime(),
});
export type VersionInfo = z.infer<typeof versionInfoSchema>;

/** Part of each check's one read, so that no sidecar decides by a policy that has been replaced. */
export const newestPolicyVersion = statement((db, _: object) =>
  db.selectFrom('policy_versions').select('version').orderBy('version', 'desc').limit(1),
);

export const versionsBefore = statement((db, p: { before: number; limit: number }) =>
  db
    .selectFrom('policy_versions')
    .selectAll()
    .where('version', '<', p.before)
    .orderBy('version', 'desc')
    .limit(p.limit),
);

const bundleAt = statement((db, p: { version: number }) =>
  db
    .selectFrom('policy_versions')
    .leftJoin('policy_bundles', 'policy_bundles.digest', 'policy_versions.digest')
    .select(['policy_versions.digest', 'bundle'])
    .where('version', '=', p.version),
);

/** The bundle of one version, without its signature. */
export async function storedBundle(store: Store, version: number): Promise<UserBundle> {
  if (version === 0) return EMPTY_BUNDLE;
  const [row] = await store.all(bundleAt({ version }));
  if (!row) throw new ZonegateError('not_found', `There is no policy version ${version}`);
  const bundle = row.bundle === null ? undefined : bundleFromText(row.bundle);
  if (bundle?.digest !== row.digest) throw badBundle('the store no longer holds what was signed');
  return bundle;
}

export function saveVersion(row: VersionRow, signed: UserBundle): Query[] {
  const bundle = JSON.stringify(bundleJson({ ...signed, signature: undefined }));
  return [
    query((db) => db.insertInto('policy_versions').values(row)),
    // To push a bundle again mends a damaged copy of it.
    query((db) =>
      db
        .insertInto('policy_bundles')
        .values({ digest: row.digest, bundle })
        .onConflict((taken) => taken.column('digest').doUpdateSet(({ ref }) => ({ bundle: ref('excluded.bundle') }))),
    ),
  ];
}
