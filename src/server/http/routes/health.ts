import { z } from 'zod';
import { ZonegateError } from '../../../util/errors.js';
import { VERSION } from '../../../util/version.js';
import { type Route, route } from '../route.js';

export const healthRoutes: Route[] = [
  route({
    method: 'get',
    path: '/healthz',
    summary: 'The process is up',
    scopes: 'public',
    result: z.object({ status: z.string(), version: z.string() }),
    handle: async () => ({ status: 'ok', version: VERSION }),
  }),
  route({
    method: 'get',
    path: '/readyz',
    summary: 'The store takes writes and a policy is loaded',
    scopes: 'public',
    result: z.object({ status: z.string(), policy: z.string() }),
    async handle({ app }) {
      const { revision, fault } = await app.policies.refresh();
      if (fault) throw new ZonegateError('unavailable', `The policy cannot decide: ${fault}`);
      await app.probeWrites();
      return { status: 'ready', policy: revision };
    },
  }),
];
