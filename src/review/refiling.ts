import { sql } from 'kysely';
import { requestAt } from '../grants/requests.js';
import { auditRowsOf, toRecord } from '../log/read.js';
import { type AuditRecord, isDecision, letRunBy, ranAtOnce } from '../schema/audit.js';
import type { Decision } from '../schema/decision.js';
import { type Query, query, rawQuery } from '../store/query.js';
import { updateBy } from '../store/statements.js';
import type { Store } from '../store/store.js';
import { idAt } from '../util/ids.js';
import { approvedFate, fateOf, REFUSALS, ranLaterFate, ranMarkOf } from './ran.js';
import { TERM_KINDS, termsOf } from './terms.js';

const markTerm = updateBy('audit_terms', ['kind', 'term', 'id'], ['ran']);

const COUNTED_BY = sql`hour, agent, tool, decision, reasons`;

/** The writes that take a decision out of the hourly counts. They must come before its entry is changed. */
export function uncount(id: string): Query[] {
  const isItsCount = sql`(${COUNTED_BY}) in (select ${COUNTED_BY} from audit_entries where id = ${id})`;
  return [
    rawQuery(sql`update audit_counts set count = count - 1 where ${isItsCount}`),
    rawQuery(sql`delete from audit_counts where ${isItsCount} and count <= 0`),
  ];
}

/** Gives a decision another fate, if it has one of those in `from`. */
function refile(id: string, from: string[], fate: string): Query[] {
  return [
    ...uncount(id),
    rawQuery(sql`update audit_entries set decision = ${fate} where id = ${id} and decision in (${sql.join(from)})`),
    rawQuery(sql`
      insert into audit_counts (${COUNTED_BY}, count)
      select ${COUNTED_BY}, 1 from audit_entries where id = ${id} and decision <> ''
      on conflict (${COUNTED_BY}) do update set count = audit_counts.count + 1`),
  ];
}

const ranLater = ({ id, decision }: Decision): Query[] => refile(id, [decision], ranLaterFate(decision));

function gotYes(decision: Decision): Query[] {
  const { id } = decision;
  const fate = fateOf('ask', true);
  const terms = termsOf(decision);
  return [
    ...refile(id, ['ask', ranLaterFate('ask')], fate),
    ...TERM_KINDS.flatMap((kind) =>
      Array.from(terms[kind], (term) => markTerm({ kind, term, id, ran: ranMarkOf(fate) })),
    ),
  ];
}

/** The writes by which a call that ran on a yes or an approval counts once, and as one that ran. They follow those that file `batch`. */
export async function refilingsFor(store: Store, batch: AuditRecord[]): Promise<Query[]> {
  const writes: Query[] = [];
  for (const record of batch) {
    const asked = letRunBy(record);
    const [shown] = asked ? await decisionsAmong(store, [asked]) : [];
    if (shown?.decision === 'ask') {
      // Calls that are alike each get a prompt of their own, so only checks under the same id are the same call.
      const checks = (await refusalsOf(store, batch, shown, record.seq)).filter(({ call }) => call === shown.call);
      writes.push(...checks.flatMap(ranLater), ...gotYes(shown));
    } else if (isDecision(record) && ranOnApproval(record)) {
      const refusals = await refusalsOf(store, batch, record, record.seq);
      const last = refusals.at(-1);
      if (last)
        writes.push(...refusals.flatMap(ranLater), ...refile(record.id, ['allow'], approvedFate(last.decision)));
    }
  }
  return writes;
}

/** A damaged record may lack its lists. */
function ranOnApproval({ approvals, spent }: Decision): boolean {
  return Array.isArray(approvals) && Array.isArray(spent) && approvals.some((approval) => spent.includes(approval?.id));
}

async function decisionsAmong(store: Store, ids: string[]): Promise<Decision[]> {
  return (await auditRowsOf(store, ids)).flatMap((row) => toRecord(row) ?? []).filter(isDecision);
}

/** The refusals of the same call since it began to wait for an answer, and before the place `end`. Oldest first. */
async function refusalsOf(store: Store, batch: AuditRecord[], call: Decision, end: number): Promise<Decision[]> {
  const { agent, session, tool, callHash: hash, seq } = call;
  const [request] = await store.all(requestAt({ hash, seq }));
  if (!request) return [];
  const [first] = await store.all(
    query((db) => db.selectFrom('audit').select('at').where('agent', '=', agent).where('seq', '=', request.opened)),
  );
  const filed = await store.all(
    query((db) =>
      db
        .selectFrom('audit_entries')
        .select('id')
        .where(({ and }) => and({ session, agent, tool }))
        .where('id', '>=', idAt(first?.at ?? 0))
        .where('decision', 'in', REFUSALS),
    ),
  );
  const earlier = await decisionsAmong(
    store,
    filed.map(({ id }) => id),
  );
  return [...earlier, ...batch.filter(isDecision)]
    .filter((other) => other.callHash === hash && !ranAtOnce(other) && other.seq >= request.opened && other.seq < end)
    .sort((a, b) => a.seq - b.seq);
}
