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

/** A refused call can also run by a later yes at the host's prompt. */
export function ranAtOnce({ decision, enforced }: Record<string, unknown>): boolean {
  return decision === 'allow' || enforced === false;
}

/** If a record is a yes at a host's prompt: the id of the decision whose call it let run. */
export function letRunBy({ type, approved, answers }: Record<string, unknown>): string | undefined {
  return type === 'host_answer' && approved === true && typeof answers === 'string' ? answers : undefined;
}

const outcomes = {
  allow: z.int(),
  ask: z.int(),
  deny: z.int(),
  ran: z.int().describe('The calls that ran, whatever was decided'),
  despite: z.int().describe('Those of them that were refused, and ran on an approval, on a yes or in observe mode'),
  stopped: z.object({ ask: z.int(), deny: z.int() }).describe('The calls that did not run'),
};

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
