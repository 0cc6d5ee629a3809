import { afterRefusal, afterRun, saveRequest } from '../grants/requests.js';
import { dropSealed, saveSealed } from '../grants/sealed-calls.js';
import { spendUses } from '../grants/uses.js';
import type { Entry } from '../log/chain.js';
import { callDetailOf, saveCall, saveRepeat } from '../origins/calls.js';
import { giveOriginForGood, keysOf } from '../origins/evidence.js';
import { subjectScopeOf } from '../origins/keys.js';
import { recordUses } from '../origins/uses.js';
import type { Answer } from '../schema/check.js';
import type { DecisionFields } from '../schema/decision.js';
import type { Query } from '../store/query.js';
import { nameOf } from '../targets/names.js';
import { REDACTED, redact } from '../targets/redact/redact.js';
import { shorten } from '../targets/redact/shorten.js';
import { targetRedactor } from '../targets/redact/targets.js';
import { extended, type JsonObject } from '../util/json.js';
import { entryOf } from '../util/maps.js';
import { hostsAmong } from './confinement.js';
import type { DecidedBatch, DecidedCall } from './decide.js';
import type { FoundTarget } from './input.js';
import type { Facts } from './load.js';
import type { GateParts } from './parts.js';
import { observedReasonsFor, reasonsFor } from './reasons.js';
import { REPEAT_WINDOW } from './running-calls.js';

/** A session's sources are repeated in each of its decisions, so a longer list is left out. */
const RECORDED_SOURCES = 10;

interface Recorded {
  decided: DecidedCall;
  entry: Entry & { fields: DecisionFields };
  hasSecrets: boolean;
  writes: Query[];
}

/** Commits all that a batch changes, with its audit records. Throws `Conflict` if its facts no longer hold. */
export async function commit(parts: GateParts, facts: Facts, batch: DecidedBatch, revision: string): Promise<Answer[]> {
  const { store, audit } = parts;
  const { agent, now, head, grantCache } = facts;
  const recorded = batch.decisions.map((decided) => record(decided, revision));
  const running = batch.decisions.filter(({ verdict }) => verdict.outcome === 'allow' || !verdict.enforced);
  const entries = recorded.map(({ entry }) => entry);
  const writes = [
    ...audit.append(agent, head, now, entries),
    ...facts.sessionWrites,
    ...recorded.flatMap(({ writes }) => writes),
    ...originWrites(agent, running),
    ...queueWrites(parts, facts, recorded),
  ];
  for (const [id, count] of batch.spending) {
    const grant = grantCache.find(id);
    if (grant) writes.push(...spendUses(grant, count, now + REPEAT_WINDOW, head.seq + 1));
  }
  for (const [tool, tally] of batch.tallies) writes.push(...tally.writes(agent, tool, now));
  writes.push(...batch.sessions.writes(running.map(({ call }) => call)));

  await store.write(writes);
  if (batch.spending.size > 0) await store.sync();
  return recorded.map(answerOf);
}

/** Remembers the targets of calls that run: how they were used, and that the user named their rows. */
function originWrites(agent: string, running: DecidedCall[]): Query[] {
  const bySubject = new Map<string, DecidedCall[]>();
  for (const decided of running)
    entryOf(bySubject, decided.call.lineage.subject, (): DecidedCall[] => []).push(decided);
  return [...bySubject].flatMap(([subject, calls]) => {
    const used = calls.flatMap(({ input, found }) => input.targets.filter((_, index) => !found[index]?.noted));
    const named = calls.flatMap(({ input, found }) =>
      input.targets.filter(({ origins }, index) => found[index]?.naming && origins.includes('trusted')),
    );
    return [
      ...recordUses({ agent, subject }, used),
      ...giveOriginForGood(keysOf(agent, named.map(nameOf)), 'earlier', subjectScopeOf(agent, subject)),
    ];
  });
}

function answerOf({ decided, entry: { id, fields } }: Recorded): Answer {
  const { call, decision, enforced, policy, reasons } = fields;
  const answer: Answer = { id, call, allow: decision === 'allow' || !enforced, decision, enforced, policy, reasons };
  if (fields.observed) answer.observed = fields.observed;
  if (!decided.call.request.confine) return answer;
  const { targets } = decided.input;
  return targets.some(({ kind, confined }) => kind === 'command' && confined)
    ? { ...answer, confined: true, hosts: hostsAmong(targets) }
    : { ...answer, confined: false, ...(decided.call.runsProject && { whole_path: true }) };
}

/** Puts refused calls into the queue, and takes out those that may now run. */
function queueWrites({ seal }: GateParts, { agent, now, head, requests }: Facts, recorded: Recorded[]): Query[] {
  return recorded.flatMap(({ decided, entry: { id, fields }, hasSecrets }, index) => {
    const { callHash: hash } = fields;
    const seq = head.seq + 1 + index;
    const latest = requests.get(hash);
    const isWaiting = decided.verdict.enforced && decided.verdict.approvable;
    if (!isWaiting && !(fields.decision === 'allow' && latest?.status === 'pending')) return [];

    const request = latest && !isWaiting ? afterRun(latest, seq) : afterRefusal(latest, { hash, agent, id, seq });
    requests.set(hash, request);
    if (!hasSecrets) return saveRequest(request);
    const whole = { args: decided.input.call.args, targets: decided.input.targets };
    return [saveRequest(request), isWaiting ? saveSealed(seal, hash, whole, now) : dropSealed({ hash })];
  });
}

function record(decided: DecidedCall, policy: string): Recorded {
  const { id, input, found, verdict, progress, spent } = decided;
  const { agent, session, role, tool, effect, delegates, requested, unpicked, can_delete, carries_text } = input.call;
  const { outcome: decision, enforced } = verdict;
  const { hash, request, redacted } = decided.call;
  const call = request.call ?? id;
  const cwd = request.cwd ?? undefined;

  const detail = callDetailOf(redacted, input.call, input.targets);
  const kept = JSON.stringify(detail);
  const hasSecrets = kept.includes(REDACTED);
  const withoutSecrets = targetRedactor(redacted.secrecy);
  const body = JSON.stringify(shorten(detail.args));
  const targets = input.targets.map((target, index) => {
    const { source, naming, relayedBy, unseen } = found[index] as FoundTarget;
    return extended(withoutSecrets(target), { source, rows: naming?.rows, authors: relayedBy, unseenSource: unseen });
  });
  const reasons = reasonsFor(id, input.call, targets, verdict, {
    pack: input.grants.length === 0 ? decided.call.pack?.name : undefined,
    isConfinable: decided.call.confinedTargets !== undefined,
    expiredFor: decided.expiredFor,
  });
  const [first] = reasons;
  if (first && request.confine && targets.some(({ kind, confined }) => kind === 'command' && !confined))
    first.message += ' This line would run outside the sandbox.';
  const altered = hasSecrets || body.includes('… [');
  // A secret with a slash in it can be taken for a path, so the detail is made again from the redacted targets.
  const stored = hasSecrets ? JSON.stringify(callDetailOf(redacted, input.call, targets)) : kept;
  const { grants, approvals, counts, rejected } = input;
  const fields: DecisionFields = {
    session,
    call,
    role,
    tool,
    pack: input.call.pack,
    effect,
    delegates,
    requested,
    unpicked,
    can_delete,
    carries_text,
    history: input.session.sources.length > RECORDED_SOURCES ? { ...input.session, sources: undefined } : input.session,
    cwd,
    traceparent: request.traceparent,
    subject: input.call.subject,
    parent_roles: input.call.parent_roles,
    callHash: hash,
    decision,
    enforced,
    policy,
    reasons,
    observed: observedReasonsFor(id, verdict),
    targets,
    mentions: decided.call.mentions,
    grants,
    approvals,
    counts,
    rejected,
    facts: input.facts && (redact(input.facts) as JsonObject),
    limits: input.limits,
    spent,
    owes: decision === 'ask' && enforced && verdict.owes?.length ? verdict.owes : undefined,
    altered,
  };
  const row = extended(progress, { agent, session, call, tool, detail: stored });
  const writes = [decided.isRepeat ? saveRepeat(row) : saveCall(row)];
  return { decided, entry: { id, type: 'decision', fields, body }, hasSecrets, writes };
}
