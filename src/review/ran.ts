import { type AuditRecord, isDecision, ranAtOnce } from '../schema/audit.js';
import { type Outcome, outcomeSchema } from '../schema/verdict.js';
import { statement } from '../store/query.js';
import type { Store } from '../store/store.js';

// The index keeps a call's fate as one word, so that one list serves the filters for its outcome and for whether it ran.

export function fateOf(outcome: string, ran: boolean): string {
  return ran && outcome !== 'allow' ? `${outcome} ran` : outcome;
}

export function readFate(fate: string): { outcome: Outcome; ran: boolean } {
  const [outcome, ran] = fate.split(' ');
  return { outcome: outcome as Outcome, ran: outcome === 'allow' || ran !== undefined };
}

const FATES = [...new Set(outcomeSchema.options.flatMap((outcome) => [outcome, fateOf(outcome, true)]))];

export function fatesMatching({ decision, ran }: { decision?: Outcome[] | undefined; ran?: boolean | undefined }) {
  return FATES.filter((fate) => {
    const its = readFate(fate);
    return (!decision || decision.includes(its.outcome)) && (ran === undefined || ran === its.ran);
  });
}

export const entriesAmong = statement((db, p: { ids: string[] }, { among }) =>
  db.selectFrom('audit_entries').selectAll().where('id', 'in', among(p.ids)),
);

/** Those of `ids` that are of calls that ran. The index must have caught up. */
export async function ranAmong(store: Store, ids: string[]): Promise<Set<string>> {
  const entries = ids.length > 0 ? await store.all(entriesAmong({ ids })) : [];
  return new Set(entries.filter(({ decision }) => readFate(decision).ran).map(({ id }) => id));
}

/** Gives each decision its `ran`. The index must have caught up. */
export async function withRan<Item extends AuditRecord>(store: Store, records: Item[]): Promise<Item[]> {
  const asked = records.filter((record) => record.decision === 'ask').map(({ id }) => id);
  const answered = await ranAmong(store, asked);
  return records.map((record) =>
    isDecision(record) ? { ...record, ran: ranAtOnce(record) || answered.has(record.id) } : record,
  );
}
