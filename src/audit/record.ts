import { z } from 'zod';
import type { Tables } from '../store/tables.js';
import type { Decision } from './decision.js';

export const recordSchema = z.looseObject({
  id: z.string(),
  agent: z.string().describe('Empty for keys, tokens and policy'),
  seq: z.int().describe("Its place in the agent's chain"),
  at: z.iso.datetime(),
  type: z.string(),
  hash: z.string(),
});

/** Any entry of the log. Its other fields depend on its type. */
export type AuditRecord = z.infer<typeof recordSchema>;

export type Row = Tables['audit'];

/** Gives nothing for a damaged row, which must not hide the others. Verification reports it. */
export function toRecord({ record, body, hash }: Pick<Row, 'record' | 'body' | 'hash'>): AuditRecord | undefined {
  try {
    return Object.assign(JSON.parse(record), { args: body === null ? undefined : JSON.parse(body), hash });
  } catch {
    return undefined;
  }
}

export function isDecision(record: AuditRecord): record is Decision {
  return record.type === 'decision';
}
