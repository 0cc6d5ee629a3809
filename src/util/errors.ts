import type { z } from 'zod';

export type ErrorCode =
  | 'invalid_json'
  | 'invalid_request'
  | 'invalid_file'
  | 'invalid_signature'
  | 'invalid_grant'
  | 'invalid_bundle'
  | 'unauthenticated'
  | 'forbidden'
  | 'session_refused'
  | 'not_found'
  | 'method_not_allowed'
  | 'conflict'
  | 'too_large'
  | 'rate_limited'
  | 'busy'
  | 'unavailable';

/** A failure that its message explains to the user. `code` is stable. */
export class ZonegateError extends Error {
  override readonly name = 'ZonegateError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

export function describeIssue(issue: z.core.$ZodIssue): string {
  const place = issue.path
    .map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`))
    .join('')
    .replace(/^\./, '');
  const { message } = (issue.code === 'invalid_key' && issue.issues[0]) || issue;
  return place ? `${place}: ${message}` : message;
}

/** Parses `value`, or throws an error that names each wrong field. */
export function parseOrThrow<T>(schema: z.ZodType<T>, value: unknown, code: ErrorCode): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new ZonegateError(code, parsed.error.issues.slice(0, 20).map(describeIssue).join('; '));
}
