import type { Entry } from '../audit/chain.js';
import type { DecisionFields } from '../audit/decision.js';
import { spendUses } from '../grants/grants.js';
import { afterRefusal, afterRun, needsConsent, saveRequest } from '../grants/requests.js';
import { dropSealed, saveSealed } from '../grants/sealed-calls.js';
import { extended } from '../json.js';
import { REDACTED } from '../privacy/redact.js';
import { shorten } from '../privacy/shorten.js';
import { targetRedactor } from '../privacy/targets.js';
import { detailOf, saveCall } from '../provenance/calls.js';
import { recordUses } from '../provenance/uses.js';
import type { Query } from '../store/query.js';
import type { GateParts } from './check.js';
import type { Draft, Ruling } from './decide.js';
import type { Facts } from './load.js';
import { reasonsFor } from './reasons.js';
import type { Answer } from './request.js';
import { REPEAT_WINDOW } from './running-calls.js';

interface Recorded {
  ruling: Ruling;
  entry: Entry & { fields: DecisionFields };
  hasSecrets: boolean;
  writes: Query[];
}

/** Commits all that a batch changes, with its audit records. Throws `Conflict` if its facts no longer hold. */
export async function commit(parts: GateParts, facts: Facts, draft: Draft, revision: string): Promise<Answer[]> {
  const { store, audit } = parts;
  const { agent, now, head, book } = facts;
  const recorded = draft.rulings.map((ruling) => record(ruling, revision));
  const letThrough = draft.rulings
    .filter(({ verdict }) => verdict.outcome === 'allow' || !verdict.enforced)
    .flatMap(({ input, traces }) => input.targets.filter((_, index) => !traces[index]?.noted));

  const entries = recorded.map(({ entry }) => entry);
  const writes = [
    ...audit.append(agent, head, now, entries),
    ...facts.sessionWrites,
    ...recorded.flatMap(({ writes }) => writes),
    ...recordUses(agent, letThrough),
    ...queueWrites(parts, facts, recorded),
  ];
  for (const [id, count] of draft.spending) {
    const grant = book.find(id);
    if (grant) writes.push(spendUses(grant, count, now + REPEAT_WINDOW, head.seq + 1));
  }
  for (const [tool, tally] of draft.tallies) writes.push(...tally.writes(agent, tool, now));

  await store.write(writes);
  if (draft.spending.size > 0) await store.sync();
  return entries.map(({ id, fields: { call, decision, enforced, policy, reasons } }) => ({
    id,
    call,
    allow: decision === 'allow' || !enforced,
    decision,
    enforced,
    policy,
    reasons,
  }));
}

/** Puts refused calls into the queue, and takes out those that may now run. */
function queueWrites({ seal }: GateParts, { agent, now, head, requests }: Facts, recorded: Recorded[]): Query[] {
  return recorded.flatMap(({ ruling, entry: { id, fields }, hasSecrets }, index) => {
    const { callHash: hash } = fields;
    const seq = head.seq + 1 + index;
    const latest = requests.get(hash);
    const isWaiting = needsConsent(fields);
    if (!isWaiting && !(fields.decision === 'allow' && latest?.status === 'pending')) return [];

    const request = latest && !isWaiting ? afterRun(latest, seq) : afterRefusal(latest, { hash, agent, id, seq });
    requests.set(hash, request);
    if (!hasSecrets) return saveRequest(request);
    const whole = { args: ruling.input.call.args, targets: ruling.input.targets };
    return [saveRequest(request), isWaiting ? saveSealed(seal, hash, whole, now) : dropSealed({ hash })];
  });
}

function record(ruling: Ruling, policy: string): Recorded {
  const { id, input, traces, verdict, progress, spent } = ruling;
  const { agent, session, role, tool, effect, delegates, args } = input.call;
  const { outcome: decision, enforced } = verdict;
  const { hash, request } = ruling.call;
  const call = request.call ?? id;
  const cwd = request.cwd ?? undefined;

  const detail = detailOf(agent, args, cwd, input.targets);
  const kept = JSON.stringify(detail);
  const hasSecrets = kept.includes(REDACTED);
  const withoutSecrets = targetRedactor(hasSecrets ? args : undefined);
  const body = JSON.stringify(shorten(detail.args));
  const targets = input.targets.map((target, index) =>
    extended(withoutSecrets(target), { source: traces[index]?.source }),
  );
  const reasons = reasonsFor(id, input.call, targets, verdict);
  const altered = hasSecrets || body.includes('… [');
  // A key with a slash in it passes for a path, and the detail lists those.
  const stored = hasSecrets ? JSON.stringify(detailOf(agent, args, cwd, targets)) : kept;
  const { grants, approvals, counts, rejected } = input;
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
    rejected,
    spent,
    altered,
  };
  const writes = progress ? [saveCall(extended(progress, { agent, session, call, tool, detail: stored }))] : [];
  return { ruling, entry: { id, type: 'decision', fields, body }, hasSecrets, writes };
}
