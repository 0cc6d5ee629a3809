import { z } from 'zod';
import { VERSION } from '../../util/version.js';
import { problemSchema } from './problem.js';
import type { Route } from './route.js';

function jsonSchemaOf(schema: z.ZodType, io: 'input' | 'output'): z.core.JSONSchema.BaseSchema {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  return rest;
}

function parametersOf({ path, query }: Route): object[] {
  const { properties = {}, required = [] } = query ? jsonSchemaOf(query, 'input') : {};
  return [
    ...(path.includes(':id') ? [{ name: 'id', in: 'path', required: true, schema: { type: 'string' } }] : []),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: 'query',
      required: required.includes(name),
      schema,
    })),
  ];
}

function operationOf(route: Route): object {
  const { summary, scopes, body, result, status = 200 } = route;
  const json = (schema: z.ZodType, io: 'input' | 'output'): object => ({
    'application/json': { schema: jsonSchemaOf(schema, io) },
  });
  return {
    summary,
    security: scopes === 'public' ? [] : scopes.map((scope) => ({ bearer: [scope] })),
    parameters: parametersOf(route),
    requestBody: body && { required: true, content: json(body, 'input') },
    responses: {
      ...(result
        ? { [status]: { description: 'Done', content: json(result, 'output') } }
        : { 204: { description: 'Done' } }),
      default: { $ref: '#/components/responses/Problem' },
    },
  };
}

export function openApiOf(routes: Route[]): object {
  const paths: Record<string, object> = {};
  for (const route of routes) {
    const path = route.path.replace(':id', '{id}');
    paths[path] = { ...paths[path], [route.method]: operationOf(route) };
  }
  const problem = { 'application/problem+json': { schema: jsonSchemaOf(problemSchema, 'output') } };
  return {
    openapi: '3.1.0',
    info: { title: 'Zonegate', version: VERSION, license: { name: 'Apache-2.0', identifier: 'Apache-2.0' } },
    paths,
    components: {
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } },
      responses: { Problem: { description: 'An error. The tool must not run', content: problem } },
    },
  };
}
