import { sql } from 'kysely';
import { entryOf } from '../maps.js';
import { type Query, statement } from '../store/query.js';
import type { Tables } from '../store/tables.js';
import { HOUR } from '../time.js';
import { digestOf, facetNamesOf, shapeOf } from './facets.js';
import type { AuditRecord } from './record.js';

const DIGITS = 16;
const fixed = (value: number): string => String(value).padStart(DIGITS, '0');
const field = (place: number) => sql<number>`cast(substr(value, ${sql.lit(place * DIGITS + 1)}, 16) as bigint)`;

// Each row travels as one string of fixed-width fields, which sorts in key order and suits both databases.
const insertPostings = statement((db, p: { rows: string[] }, { each }) =>
  db
    .insertInto('postings')
    .columns(['facet', 'shape', 'id', 'hour'])
    .expression(
      db
        .selectFrom(each(p.rows, 'text').as('given'))
        .select([field(0).as('facet'), field(1).as('shape'), sql`substr(value, 33, 16)`.as('id'), field(3).as('hour')])
        .where(sql.lit(true)),
    )
    .onConflict((taken) => taken.doNothing()),
);

const insertShape = statement((db, { shape, reason, agent, type, tool, decision }: Tables['shapes']) =>
  db
    .insertInto('shapes')
    .values({ shape, reason, agent, type, tool, decision })
    .onConflict((taken) => taken.doNothing()),
);

const addCount = statement((db, { hour, shape, count }: Tables['hourly_counts']) =>
  db
    .insertInto('hourly_counts')
    .values({ hour, shape, count })
    .onConflict((taken) =>
      taken.columns(['hour', 'shape']).doUpdateSet({ count: sql`hourly_counts.count + excluded.count` }),
    ),
);

export function hourOf(time: number): number {
  return Math.floor(time / HOUR);
}

/** Gathers records, and gives the writes that file them. */
export class Postings {
  readonly #rows: string[] = [];
  readonly #facets = new Map<string, string>();
  readonly #shapes = new Map<string, number>();
  readonly #newShapes: Query[] = [];
  readonly #counts = new Map<string, { hour: number; shape: number; count: number }>();

  get size(): number {
    return this.#rows.length;
  }

  add(record: AuditRecord, at: number): void {
    const shape = this.#shapeOf(record);
    const hour = hourOf(at);
    const rest = fixed(shape) + record.id + fixed(hour);
    for (const name of facetNamesOf(record)) {
      this.#rows.push(entryOf(this.#facets, name, () => fixed(digestOf(name))) + rest);
    }
    const counted = entryOf(this.#counts, `${hour} ${shape}`, () => ({ hour, shape, count: 0 }));
    counted.count++;
  }

  writes(): Query[] {
    return [
      ...this.#newShapes,
      insertPostings({ rows: this.#rows.sort() }),
      ...[...this.#counts.values()].map(addCount),
    ];
  }

  #shapeOf(record: AuditRecord): number {
    const parts = shapeOf(record);
    const name = JSON.stringify(parts);
    return entryOf(this.#shapes, name, () => {
      const shape = digestOf(name);
      const reasons = parts.reasons.length > 0 ? parts.reasons : [''];
      this.#newShapes.push(...reasons.map((reason) => insertShape({ ...parts, shape, reason })));
      return shape;
    });
  }
}
