import { PostgresAdapter, PostgresIntrospector, PostgresQueryCompiler, sql } from 'kysely';
import pg from 'pg';
import { SECOND } from '../time.js';
import { builderFor, type Dialect } from './dialect.js';
import { compile, type Query } from './query.js';
import { Conflict, type Results, type Store, storeFailure } from './store.js';

const dialect: Dialect = {
  name: 'postgres',
  db: builderFor(PostgresAdapter, PostgresIntrospector, PostgresQueryCompiler),
  textType: 'text collate "C"',
  compactTable: '',
  each: (items, type) =>
    sql`(select cast(item as ${sql.raw(type === 'text' ? 'text' : 'bigint')}) as value from json_array_elements_text(${items}) as item)`,
  tableNamed: (name) => sql`select 1 where to_regclass(${name}) is not null`,
};

const CONNECT_WITHIN = 2 * SECOND;
const ANSWER_WITHIN = 5 * SECOND;
const NAMED_STATEMENTS = 500;

// Every join here follows a key. A plan that was made while a table was small must not come to scan it.
const SETTINGS = {
  enable_seqscan: 'off',
  enable_hashjoin: 'off',
  enable_mergejoin: 'off',
  jit: 'off',
  statement_timeout: ANSWER_WITHIN,
  // A sidecar that is cut off inside a transaction must not keep the others waiting.
  idle_in_transaction_session_timeout: CONNECT_WITHIN,
};

// The last two come from two replicas that create the same table.
const TAKEN = new Set(['23505', '42P07', '42710']);
const DEADLOCK = '40P01';

export function openPostgres(url: string): Store {
  const types = new pg.TypeOverrides();
  for (const type of [pg.types.builtins.INT8, pg.types.builtins.NUMERIC]) types.setTypeParser(type, Number);
  const options = Object.entries(SETTINGS).map(([name, value]) => `-c ${name}=${value}`);
  const pool = new pg.Pool({
    connectionString: url,
    application_name: 'zonegate',
    options: options.join(' '),
    connectionTimeoutMillis: CONNECT_WITHIN,
    keepAlive: true,
    max: 4,
    pipeline: true,
    types,
  });
  // A broken connection fails its queries and leaves the pool. Nothing is left to do here.
  const ignore = (): void => {};
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
  const names = new Map<string, string>();

  function configOf(query: Query): pg.QueryConfig {
    const { sql: plain, values } = compile(query, dialect);
    const text = query.mustChange ? failingUnlessChanged(plain) : plain;
    if (!names.has(text) && names.size < NAMED_STATEMENTS) names.set(text, `s${names.size}`);
    return { name: names.get(text), text, values: [...values] };
  }

  /** Sends everything before it reads any answer, which makes it one round trip. */
  async function send(statements: pg.QueryConfig[]): Promise<unknown[][]> {
    const client = await pool.connect();
    const socket = client.connection.stream;
    const deadline = setTimeout(() => socket.destroy(new Error(`no answer within ${ANSWER_WITHIN} ms`)), ANSWER_WITHIN);
    socket.cork();
    const sent = statements.map((statement) => client.query(statement));
    socket.uncork();
    const settled = await Promise.allSettled(sent);
    clearTimeout(deadline);
    const failure = settled.find((result) => result.status === 'rejected');
    client.release(failure !== undefined && !TAKEN.has(failure.reason?.code));
    if (failure) throw failure.reason;
    return (await Promise.all(sent)).map(({ rows }) => rows);
  }

  async function run(queries: Query[], begin: string, mayRetry = true): Promise<unknown[][]> {
    const statements = queries.map(configOf);
    try {
      if (statements.length <= 1) return await send(statements);
      return (await send([{ text: begin }, ...statements, { text: 'commit' }])).slice(1, -1);
    } catch (error) {
      const code = error instanceof pg.DatabaseError ? (error.code ?? '') : '';
      if (code === DEADLOCK && mayRetry) return run(queries, begin, false);
      throw TAKEN.has(code) ? new Conflict((error as Error).message) : storeFailure(error);
    }
  }

  return {
    dialect,
    all: async <Row>(query: Query<Row>) => (await run([query], ''))[0] as Row[],
    read: async (queries) =>
      (await run(queries, 'begin isolation level repeatable read read only')) as Results<typeof queries>,
    write: async (queries) => (await run(queries, 'begin')) as Results<typeof queries>,
    // A commit has waited for the disk already.
    sync: async () => {},
    close: () => pool.end(),
  };
}

/** The commit is sent before any answer is read, so the statement itself must fail. It takes a key that every store has. */
function failingUnlessChanged(change: string): string {
  return `with changed as (${change} returning 1) insert into migrations select 1 where not exists (select from changed)`;
}
