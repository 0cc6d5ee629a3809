import { z } from 'zod';
import { openApiOf } from '../openapi.js';
import { type Route, route } from '../route.js';
import { accessRoutes } from './access.js';
import { auditRoutes } from './audit.js';
import { gateRoutes } from './gate.js';
import { grantRoutes } from './grants.js';
import { healthRoutes } from './health.js';
import { hostRoutes } from './hosts.js';
import { memoryRoutes } from './memory.js';
import { metricsRoutes } from './metrics.js';
import { policyRoutes } from './policy.js';

const describeApi = route({
  method: 'get',
  path: '/openapi.json',
  summary: 'This document',
  scopes: 'public',
  result: z.unknown(),
  handle: async () => openApiOf(routes),
});

/** The router tries these in order, so the check comes first. */
export const routes: Route[] = [
  ...gateRoutes,
  ...hostRoutes,
  ...grantRoutes,
  ...auditRoutes,
  ...memoryRoutes,
  ...policyRoutes,
  ...accessRoutes,
  ...healthRoutes,
  ...metricsRoutes,
  describeApi,
];
