import type { Entry } from '../audit/chain.js';
import type { DecisionFields } from '../audit/decision.js';
import type { AuditLog } from '../audit/log.js';
import { extended } from '../json.js';
import { REDACTED, secretsIn } from '../privacy/redact.js';
import { shorten } from '../privacy/shorten.js';
import { targetRedactor } from '../privacy/targets.js';
import { detailOf, saveCall } from '../provenance/calls.js';
import { recordUses } from '../provenance/uses.js';
import type { Query } from '../store/query.js';
import type { Draft, Ruling } from './decide.js';
import type { Facts } from './load.js';
import { savePayment, spendUses } from './payments.js';
import { reasonsFor } from './reasons.js';
import type { Answer } from './request.js';

/** Commits a batch's audit records, uses and counts together. Throws `Conflict` if its facts no longer hold. */
export async function commit(
  audit: AuditLog,
  { agent, now, head, book }: Facts,
  draft: Draft,
  revision: string,
): Promise<Answer[]> {
  const recorded = draft.rulings.map((ruling) => record(ruling, revision));
  const letThrough = draft.rulings
    .filter(({ verdict }) => verdict.outcome === 'allow' || !verdict.enforced)
    .flatMap(({ input, traces }) => input.targets.filter((_, index) => !traces[index]?.noted));
  const writes = [
    ...recorded.map(({ write }) => write),
    ...recordUses(agent, letThrough),
    ...draft.payments.toReversed().map(savePayment),
  ];
  for (const [id, count] of draft.spending) {
    const grant = book.find(id);
    if (grant) writes.push(spendUses(grant, count, now, head.seq + 1));
  }
  for (const [tool, tally] of draft.tallies) if (tally.added > 0) writes.push(tally.save(agent, tool, now));
  await audit.commit(
    agent,
    head,
    now,
    recorded.map(({ entry }) => entry),
    writes,
  );
  return recorded.map(({ answer }) => answer);
}

function record(ruling: Ruling, policy: string): { entry: Entry; write: Query; answer: Answer } {
  const { id, input, traces, verdict, state, since, spent } = ruling;
  const { agent, session, role, tool, effect, delegates, args } = input.call;
  const { outcome: decision, enforced } = verdict;
  const { hash, request } = ruling.call;
  const call = request.call ?? id;
  const cwd = request.cwd ?? undefined;

  const detail = detailOf(agent, args, cwd, input.targets);
  const kept = JSON.stringify(detail);
  const hasSecrets = kept.includes(REDACTED);
  const withoutSecrets = targetRedactor(hasSecrets ? secretsIn(args) : []);
  const body = JSON.stringify(shorten(detail.args));
  const targets = input.targets.map((target, index) =>
    extended(withoutSecrets(target), { source: traces[index]?.source }),
  );
  const reasons = reasonsFor(id, input.call, targets, verdict);
  const altered = hasSecrets || body.includes('… [');
  // A key with a slash in it passes for a path, and the detail lists those.
  const stored = hasSecrets ? JSON.stringify(detailOf(agent, args, cwd, targets)) : kept;
  const { grants, approvals, counts } = input;
  const fields: DecisionFields = {
    session,
    call,
    role,
    tool,
    effect,
    delegates,
    cwd,
    callHash: hash,
    decision,
    enforced,
    policy,
    reasons,
    targets,
    grants,
    approvals,
    counts,
    spent,
    altered,
  };
  return {
    entry: { id, type: 'decision', fields, body },
    write: saveCall({ agent, session, call, tool, hash, state, detail: stored, at: since }),
    answer: { id, call, allow: decision === 'allow' || !enforced, decision, enforced, policy, reasons },
  };
}
