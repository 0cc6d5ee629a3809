import { z } from 'zod';
import { type Route, route } from '../route.js';

export const policyRoutes: Route[] = [
  route({
    method: 'get',
    path: '/v1/policy',
    summary: 'Say which policy is active',
    scopes: ['host', 'auditor', 'admin'],
    result: z.object({ version: z.int(), revision: z.string(), mode: z.string() }),
    async handle({ app }) {
      const { version, revision, config } = app.policies.current;
      return { version, revision, mode: config.mode };
    },
  }),
];
