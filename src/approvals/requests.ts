import type { Decision } from '../audit/decision.js';
import { type AuditRecord, isDecision } from '../audit/record.js';
import type { GrantInfo } from '../grants/claims.js';
import { type Query, statement } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';

export type Request = Tables['requests'];

/** What one record of the log says about a call. */
export type Step = Omit<Request, 'status'> & { step: 'refused' | 'ran' | 'approved' | 'rejected' };

/** Whether the call did not run, and the user's consent would let it. */
export function needsConsent({ decision, enforced, reasons }: Decision): boolean {
  const isLiftable = reasons.every(
    (reason) => reason.decision === 'ask' || (reason.code === 'untrusted_origin' && !reason.rule),
  );
  return decision !== 'allow' && enforced && isLiftable;
}

export function stepOf(record: AuditRecord): Step | undefined {
  const { id: decision, agent, seq: opened, type, callHash } = record;
  const step = (kind: Step['step'], hash: unknown, approval: string | null = null): Step | undefined =>
    typeof hash === 'string' ? { step: kind, hash, opened, agent, decision, approval } : undefined;
  if (isDecision(record)) {
    if (record.decision === 'allow') return step('ran', callHash);
    return needsConsent(record) ? step('refused', callHash) : undefined;
  }
  if (type === 'approval') {
    const { id, approves } = record.grant as GrantInfo;
    return step('approved', approves?.call, id);
  }
  if (type === 'host_answer') return step(record.approved ? 'approved' : 'rejected', callHash);
  return type === 'rejection' ? step('rejected', callHash) : undefined;
}

const latestAmong = statement((db, p: { hashes: string[] }, { each }) =>
  db
    .selectFrom(each(p.hashes, 'text').as('wanted'))
    .innerJoin('requests', 'requests.hash', 'wanted.value')
    .selectAll('requests')
    .where('opened', '=', (outer) =>
      outer
        .selectFrom('requests as others')
        .select(({ fn }) => fn.max('others.opened').as('last'))
        .whereRef('others.hash', '=', 'wanted.value'),
    ),
);

const save = statement((db, { hash, opened, agent, decision, status, approval }: Request) =>
  db
    .insertInto('requests')
    .values({ hash, opened, agent, decision, status, approval })
    .onConflict((taken) => taken.columns(['hash', 'opened']).doUpdateSet({ decision, status, approval })),
);

/** The writes that bring the queue up to date with `steps`, which are in the order of their chain. */
export async function applySteps(store: Store, steps: Step[]): Promise<Query[]> {
  const known = await store.all(latestAmong({ hashes: [...new Set(steps.map(({ hash }) => hash))] }));
  const latest = new Map(known.map((request) => [request.hash, request]));
  const changed = new Set<Request>();
  for (const { step, ...facts } of steps) {
    let request = latest.get(facts.hash);
    const isPending = request?.status === 'pending';
    if (step === 'refused') {
      request = request && isPending ? request : { ...facts, status: 'pending' };
      request.decision = facts.decision;
      latest.set(facts.hash, request);
    } else if (request?.agent === facts.agent && (isPending || step !== 'ran')) {
      request.status = step === 'ran' ? 'approved' : step;
      request.approval = facts.approval;
    } else continue;
    changed.add(request);
  }
  return [...changed].map(save);
}

/** The request that the refusal at `seq` belongs to. */
export const requestAt = statement((db, p: { hash: string; seq: number }) =>
  db
    .selectFrom('requests')
    .selectAll()
    .where('hash', '=', p.hash)
    .where('opened', '<=', p.seq)
    .orderBy('opened', 'desc')
    .limit(1),
);
