import { type Kysely, sql } from 'kysely';
import { type Query, statement } from './query.js';
import type { Tables } from './tables.js';

// The statements that many tables need in the same form.

type Table = keyof Tables;
type Column<Name extends Table> = keyof Tables[Name] & string;
type Params = Record<string, unknown>;

export const untyped = (db: unknown): Kysely<Record<string, Params>> => db as Kysely<Record<string, Params>>;

const pick = (params: Params, columns: string[]): Params =>
  Object.fromEntries(columns.map((column) => [column, params[column]]));

/** @param ifTaken What to do if the row's key is taken: skip the row, or replace the row with the same values in these columns. */
export function insertInto<Name extends Table, Given extends Column<Name>>(
  table: Name,
  columns: Given[],
  ifTaken?: 'skip' | NoInfer<Given>[],
): (row: Pick<Tables[Name], Given>) => Query {
  return statement((db, row: Params) => {
    const insert = untyped(db)
      .insertInto(table as string)
      .values(pick(row, columns));
    if (!ifTaken) return insert;
    if (ifTaken === 'skip') return insert.onConflict((taken) => taken.doNothing());
    const changes = columns
      .filter((column) => !ifTaken.includes(column))
      .map((column) => [column, sql.ref(`excluded.${column}`)]);
    return insert.onConflict((taken) => taken.columns(ifTaken).doUpdateSet(Object.fromEntries(changes)));
  });
}

/** One statement that inserts any number of rows, and skips those whose key is taken. */
export function bulkInsert<Name extends Table>(
  table: Name,
  texts: Column<Name>[],
  integers: Column<Name>[] = [],
): (rows: Tables[Name][]) => Query {
  const columns = [...texts, ...integers];
  const insert = statement((db, p: { rows: string[] }, { each, jsonItem }) => {
    const values = columns.map((_, n) => (n < texts.length ? jsonItem(n) : sql`cast(${jsonItem(n)} as bigint)`));
    const text = sql`
      insert into ${sql.table(table)} (${sql.join(columns.map((column) => sql.ref(column)))})
      select ${sql.join(values)} from ${each(p.rows, 'text')} as given where true
      on conflict do nothing`;
    return { compile: () => text.compile(db) };
  });
  return (rows) => insert({ rows: rows.map((row) => JSON.stringify(columns.map((column) => row[column]))) });
}

export function selectBy<Name extends Table, By extends Column<Name>>(
  table: Name,
  ...by: By[]
): (wanted: Pick<Tables[Name], By>) => Query<Tables[Name]> {
  return statement((db, wanted: Params) =>
    untyped(db)
      .selectFrom(table as string)
      .selectAll()
      .where(({ and }) => and(pick(wanted, by)))
      .$castTo<Tables[Name]>(),
  ) as never;
}

export function deleteBy<Name extends Table, By extends Column<Name>>(
  table: Name,
  ...by: By[]
): (wanted: Pick<Tables[Name], By>) => Query {
  return statement((db, wanted: Params) =>
    untyped(db)
      .deleteFrom(table as string)
      .where(({ and }) => and(pick(wanted, by))),
  );
}

export function updateBy<Name extends Table, By extends Column<Name>, Changed extends Column<Name>>(
  table: Name,
  by: By[],
  changed: Changed[],
): (row: Pick<Tables[Name], By | Changed>) => Query {
  return statement((db, row: Params) =>
    untyped(db)
      .updateTable(table as string)
      .set(pick(row, changed))
      .where(({ and }) => and(pick(row, by))),
  );
}

export function selectByIds<Name extends 'audit' | 'events' | 'recalls'>(
  table: Name,
): (wanted: { ids: string[] }) => Query<Tables[Name]> {
  return statement((db, p: { ids: string[] }, { among }) =>
    untyped(db)
      .selectFrom(table as string)
      .selectAll()
      .where('id', 'in', among(p.ids))
      .$castTo<Tables[Name]>(),
  ) as never;
}
