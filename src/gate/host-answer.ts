import type { Decision } from '../audit/decision.js';
import type { AuditLog } from '../audit/log.js';
import { ZonegateError } from '../errors.js';
import { allowCall } from '../provenance/calls.js';
import { recordUses } from '../provenance/uses.js';
import type { Query } from '../store/query.js';

/** The writes that treat a refused call as one that ran, so that its result counts. */
export function letThrough({ agent, session, call, callHash, targets }: Decision): Query[] {
  return [allowCall({ agent, session, call, hash: callHash }), ...recordUses(agent, targets)];
}

/** Records what came of a host's own prompt. It is the host's word, not a signature, and grants nothing. */
export function recordHostAnswer(audit: AuditLog, decision: Decision, approved: boolean): Promise<void> {
  const { id, agent, session, tool, callHash } = decision;
  if (decision.decision !== 'ask') {
    throw new ZonegateError('conflict', `A host may prompt only for "ask", and ${id} is "${decision.decision}"`);
  }
  const writes = approved ? letThrough(decision) : [];
  return audit.record(agent, () => ({
    type: 'host_answer',
    fields: { answers: id, session, tool, callHash, approved },
    writes,
  }));
}
