import type { Compilable, Kysely, RawBuilder } from 'kysely';
import type { Dialect } from './dialect.js';
import type { Tables } from './tables.js';

type Build<Params, Row> = (db: Kysely<Tables>, params: Params, dialect: Dialect) => Compilable<Row>;

interface Plan {
  sql: string;
  values: readonly unknown[];
}

/** A statement and its parameters, not yet run. */
export interface Query<Row = unknown> {
  planFor(dialect: Dialect): Plan;
  params: object;
  mustChange?: true;
  /** Only a type. */
  row?: Row;
}

class Placeholder {
  constructor(readonly name: string) {}
}

const placeholders = new Proxy({}, { get: (_, name) => new Placeholder(String(name)) });

/**
 * A statement that is compiled once for each dialect. `build` gets placeholders, so it may place
 * its parameters but not read them.
 *
 * @example
 * const byId = statement((db, p: { id: string }) => db.selectFrom('grants').selectAll().where('id', '=', p.id));
 * const [grant] = await store.all(byId({ id }));
 */
export function statement<Params extends object, Row>(build: Build<Params, Row>): (params: Params) => Query<Row> {
  const plans = new Map<Dialect, Plan>();
  const planFor = (dialect: Dialect): Plan => {
    let plan = plans.get(dialect);
    if (!plan) {
      const { sql, parameters } = build(dialect.db, placeholders as Params, dialect).compile();
      plan = { sql, values: parameters };
      plans.set(dialect, plan);
    }
    return plan;
  };
  return (params) => ({ planFor, params });
}

/** A query that is built each time it runs: for rare work, or where its shape varies. */
export function query<Row>(build: (db: Kysely<Tables>, dialect: Dialect) => Compilable<Row>): Query<Row> {
  return statement((db, _: object, dialect) => build(db, dialect))({});
}

/** Makes a write depend on what was read: if `change` finds no row to change, the whole write is a `Conflict`. */
export function mustChange(change: Query): Query {
  return { planFor: change.planFor, params: change.params, mustChange: true };
}

/** What a driver runs. Lists travel as JSON. */
export function compile({ planFor, params }: Query, dialect: Dialect): Plan {
  const { sql, values } = planFor(dialect);
  return {
    sql,
    values: values.map((slot) => {
      const value = slot instanceof Placeholder ? (params as Record<string, unknown>)[slot.name] : slot;
      return Array.isArray(value) ? JSON.stringify(value) : value;
    }),
  };
}

export function rawQuery<Row>(text: RawBuilder<Row>): Query<Row> {
  return query((db) => ({ compile: () => text.compile(db) }));
}
