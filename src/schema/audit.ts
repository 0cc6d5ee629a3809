import { z } from 'zod';
import type { Decision } from './decision.js';

export const auditRecordSchema = z.looseObject({
  id: z.string(),
  agent: z.string().describe('Empty for keys, tokens, policy and grants for groups'),
  seq: z.int().describe("Its place in the agent's chain"),
  at: z.iso.datetime(),
  type: z.string(),
  hash: z.string(),
});

/** Any entry of the log. Its other fields depend on its type. */
export type AuditRecord = z.infer<typeof auditRecordSchema>;

export function isDecision(record: AuditRecord): record is Decision {
  return record.type === 'decision';
}

const outcomes = { allow: z.int(), ask: z.int(), deny: z.int() };

export const summarySchema = z.object({
  ...outcomes,
  reasons: z.array(z.object({ code: z.string(), count: z.int() })).describe('Most frequent first'),
  tools: z.array(z.object({ tool: z.string(), ...outcomes })).describe('Most refused first'),
  hours: z.array(z.object({ at: z.iso.datetime(), ...outcomes })).describe('The hours that have decisions, in order'),
});
export type Summary = z.infer<typeof summarySchema>;

/** How far each chain has been read. One that is left out has not been begun. */
export const positionSchema = z.array(z.strictObject({ agent: z.string(), seq: z.int().min(0) }));
export type Position = z.infer<typeof positionSchema>;
