import { type ServerResponse, STATUS_CODES } from 'node:http';
import { z } from 'zod';
import { type ErrorCode, ZonegateError } from '../../util/errors.js';
import { isObject } from '../../util/json.js';

/** RFC 9457. */
export const problemSchema = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.string().describe('Stable, for programs'),
  detail: z.string(),
});
export type Problem = z.infer<typeof problemSchema>;

const STATUS: Record<ErrorCode | 'internal', number> = {
  invalid_json: 400,
  invalid_request: 400,
  invalid_file: 400,
  invalid_signature: 400,
  invalid_grant: 400,
  invalid_bundle: 400,
  unauthenticated: 401,
  forbidden: 403,
  session_refused: 403,
  not_found: 404,
  method_not_allowed: 405,
  conflict: 409,
  too_large: 413,
  rate_limited: 429,
  internal: 500,
  busy: 503,
  unavailable: 503,
};

export function problemOf(error: unknown): Problem {
  const [code, detail] = explain(error);
  const status = STATUS[code];
  return { type: `urn:zonegate:${code}`, title: STATUS_CODES[status] ?? '', status, code, detail };
}

function explain(error: unknown): [keyof typeof STATUS, string] {
  if (error instanceof ZonegateError) return [error.code, error.message];
  // Express marks what it finds wrong with a request by a status.
  if (isObject(error) && Number(error.status) < 500) return ['invalid_request', String(error.message)];
  return ['internal', 'Zonegate failed. Its log has the cause'];
}

export function sendJson(response: ServerResponse, status: number, value: unknown, type = 'application/json'): void {
  const body = JSON.stringify(value);
  response.writeHead(status, { 'content-type': type, 'content-length': Buffer.byteLength(body) }).end(body);
}

export function sendProblem(response: ServerResponse, problem: Problem): void {
  if (problem.status === 401) response.setHeader('www-authenticate', 'Bearer');
  if (problem.status === 429 || problem.status === 503) response.setHeader('retry-after', '1');
  sendJson(response, problem.status, problem, 'application/problem+json');
}
