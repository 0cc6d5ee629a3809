import { type AuditRecord, isDecision, ranAtOnce } from '../schema/audit.js';
import type { Outcome } from '../schema/verdict.js';
import { statement } from '../store/query.js';
import type { Store } from '../store/store.js';

// The index keeps a call's fate as one word, so that one list serves the filters for its outcome and for whether it ran.

export function fateOf(outcome: string, ran: boolean): string {
  return ran && outcome !== 'allow' ? `${outcome} ran` : outcome;
}

/** Of a refused check whose call is counted by another check, which ran. */
export const ranLaterFate = (refusal: string): string => `${refusal} later`;

/** Of the allowed check of a call that was refused, and then approved. */
export const approvedFate = (refusal: string): string => `allow ${refusal}`;

interface Fate {
  outcome: Outcome;
  ran: boolean;
  /** The call never ran. */
  stopped: boolean;
  /** The refusal in spite of which it ran. */
  despite: Outcome | undefined;
}

export function readFate(fate: string): Fate {
  const [outcome, mark] = fate.split(' ') as [Outcome, string?];
  if (outcome === 'allow') return { outcome, ran: true, stopped: false, despite: mark as Outcome | undefined };
  return { outcome, ran: mark === 'ran', stopped: !mark, despite: mark === 'ran' ? outcome : undefined };
}

/** Each term repeats whether its call ran, so that a search for one kind skips the other unread. What is no call has 2. */
export function ranMarkOf(fate: string): number {
  return fate ? Number(readFate(fate).ran) : 2;
}

export const REFUSALS = ['ask', 'deny'];

const FATES = [
  'allow',
  ...REFUSALS.flatMap((refusal) => [refusal, fateOf(refusal, true), ranLaterFate(refusal), approvedFate(refusal)]),
];

export function fatesMatching({ decision, ran }: { decision?: Outcome[] | undefined; ran?: boolean | undefined }) {
  return FATES.filter((fate) => {
    const its = readFate(fate);
    const outcomes = [its.outcome, ran && its.despite];
    const hasOutcome = !decision || decision.some((outcome) => outcomes.includes(outcome));
    return hasOutcome && (ran === undefined || (ran ? its.ran : its.stopped));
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

/** Gives each decision its `ran` and `ranLater`. The index must have caught up. */
export async function withRan<Item extends AuditRecord>(store: Store, records: Item[]): Promise<Item[]> {
  const ids = records.filter((record) => isDecision(record) && !ranAtOnce(record)).map(({ id }) => id);
  const entries = ids.length > 0 ? await store.all(entriesAmong({ ids })) : [];
  const fates = new Map(entries.map(({ id, decision }) => [id, readFate(decision)]));
  return records.map((record) => {
    if (!isDecision(record)) return record;
    const { ran = ranAtOnce(record), stopped = true } = fates.get(record.id) ?? {};
    return { ...record, ran, ranLater: (!ran && !stopped) || undefined };
  });
}
