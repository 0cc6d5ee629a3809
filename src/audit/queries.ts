import { z } from 'zod';
import { ZonegateError } from '../errors.js';
import { outcomeSchema } from '../policy/verdict.js';
import { query } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import type { Decision } from './decision.js';

export const decisionFilterSchema = z.strictObject({
  agent: z.string().optional(),
  session: z.string().optional(),
  tool: z.string().optional(),
  decision: z
    .preprocess((list) => (typeof list === 'string' ? list.split(',') : list), z.array(outcomeSchema))
    .optional(),
  before: z.string().optional().describe('The `next` of the page before'),
  limit: z.coerce.number().int().min(1).max(1000).default(50),
});
export type DecisionFilter = z.infer<typeof decisionFilterSchema>;

const SCAN_ROWS = 500;

/** Reads the audit log. */
export class AuditQueries {
  constructor(private readonly store: Store) {}

  /** A page of decisions, newest first. */
  async decisions(filter: DecisionFilter): Promise<{ decisions: Decision[]; next?: string }> {
    const found: Decision[] = [];
    let before = filter.before ?? '~';
    while (found.length <= filter.limit) {
      const rows = await this.store.all(
        query((db) =>
          db
            .selectFrom('audit')
            .selectAll()
            .where('type', '=', 'decision')
            .where('id', '<', before)
            .orderBy('id', 'desc')
            .limit(SCAN_ROWS),
        ),
      );
      found.push(...rows.map(toDecision).filter((decision) => matches(filter, decision)));
      if (rows.length < SCAN_ROWS) break;
      before = rows.at(-1)?.id ?? '';
    }
    const decisions = found.slice(0, filter.limit);
    return { decisions, next: found.length > filter.limit ? decisions.at(-1)?.id : undefined };
  }

  /** @param agent Only this agent's decisions are found. */
  async decision(id: string, agent?: string): Promise<Decision> {
    const [row] = await this.store.all(query((db) => db.selectFrom('audit').selectAll().where('id', '=', id)));
    if (row?.type === 'decision' && (agent === undefined || agent === row.agent)) return toDecision(row);
    throw new ZonegateError('not_found', `There is no decision ${id}`);
  }
}

function toDecision({ record, body, hash }: Tables['audit']): Decision {
  return { ...JSON.parse(record), args: body === null ? undefined : JSON.parse(body), hash };
}

function matches(filter: DecisionFilter, decision: Decision): boolean {
  const fields = ['agent', 'session', 'tool'] as const;
  return (
    fields.every((field) => filter[field] === undefined || filter[field] === decision[field]) &&
    (filter.decision?.includes(decision.decision) ?? true)
  );
}
