import { z } from 'zod';
import { visibleAgents } from '../../../auth/access.js';
import { ZonegateError } from '../../../util/errors.js';
import { type Route, route } from '../route.js';

export const metricsRoutes: Route[] = [
  route({
    method: 'get',
    path: '/metrics',
    summary: "This process's metrics, in Prometheus's text format",
    scopes: ['auditor', 'admin'],
    result: z.string(),
    async handle({ app: { metrics }, caller, response }) {
      if (!visibleAgents(caller).isAll)
        throw new ZonegateError('forbidden', 'Metrics count every agent, and this token is only for some');
      const text = await metrics.registry.metrics();
      response.writeHead(200, { 'content-type': metrics.registry.contentType }).end(text);
      return text;
    },
  }),
];
