import { z } from 'zod';
import { followingSchema } from '../../../policy/active.js';
import { observeSchema } from '../../../policy/config.js';
import { siteSchema } from '../../../policy/site.js';
import { bundleFromJson, bundleJson, MAX_BUNDLE_BYTES } from '../../../policy/user-bundle.js';
import { storedBundle, versionInfoSchema } from '../../../policy/versions.js';
import { ZonegateError } from '../../../util/errors.js';
import type { App } from '../../app.js';
import { type Route, route } from '../route.js';

const statusSchema = versionInfoSchema.partial({ digest: true, signer: true, activatedAt: true }).extend({
  base: z.string().describe('The revision of the base that ships with this release'),
  mode: z.string(),
  observe: observeSchema,
  unanalysed: z.literal(true).optional().describe('0.1.0 built the bundle, so what its rules need is only guessed'),
  fault: z.string().optional().describe('The stored bundle does not load, so every call is refused'),
  following: followingSchema.optional(),
});
export type PolicyStatus = z.infer<typeof statusSchema>;

const bundleSchema = z.record(z.string(), z.unknown());

async function statusOf({ policies }: App): Promise<PolicyStatus> {
  const { version, revision, config, fault, rules } = await policies.refresh();
  const [stored] = await policies.versions({ before: version + 1, limit: 1 });
  const { base, following } = policies;
  return {
    ...stored,
    version,
    revision,
    base: base.revision,
    mode: config.mode,
    observe: config.observe,
    unanalysed: (rules && !rules.arguments) || undefined,
    fault,
    following,
  };
}

export const policyRoutes: Route[] = [
  route({
    method: 'get',
    path: '/v1/policy',
    summary: 'Say which policy is active',
    scopes: ['host', 'auditor', 'admin'],
    result: statusSchema,
    handle: ({ app }) => statusOf(app),
  }),
  route({
    method: 'post',
    path: '/v1/policy',
    summary: 'Activate a signed bundle',
    scopes: ['admin'],
    body: bundleSchema.describe('A .json file that `zonegate policy sign` wrote'),
    maxBytes: MAX_BUNDLE_BYTES,
    result: statusSchema,
    async handle({ app, body }) {
      await app.policies.activate(bundleFromJson(body));
      return statusOf(app);
    },
  }),
  route({
    method: 'get',
    path: '/v1/policy/versions',
    summary: 'List the versions of the policy, newest first',
    scopes: ['auditor', 'admin'],
    query: z.strictObject({
      before: z.coerce.number().int().min(0).optional().describe('Only versions below this one'),
      limit: z.coerce.number().int().min(1).max(1000).default(50),
    }),
    result: z.object({ versions: z.array(versionInfoSchema) }),
    handle: async ({ app, query }) => ({ versions: await app.policies.versions(query) }),
  }),
  route({
    method: 'get',
    path: '/v1/policy/versions/:id',
    summary: "Read one version's bundle, with its sources",
    scopes: ['auditor', 'admin'],
    result: bundleSchema,
    async handle({ app, id }) {
      if (!/^\d{1,16}$/.test(id)) throw new ZonegateError('not_found', 'A policy version is a whole number');
      return bundleJson(await storedBundle(app.store, Number(id)));
    },
  }),
  route({
    method: 'get',
    path: '/v1/policy/site',
    summary: 'List the paths and ports that this sidecar protects',
    scopes: ['auditor', 'admin'],
    result: siteSchema,
    handle: async ({ app }) => app.policies.site,
  }),
];
