import pg from 'pg';
import { SECOND } from '../../util/time.js';
import { DIALECTS } from '../dialect.js';
import { compile, type Query } from '../query.js';
import { Conflict, type Results, type Store, storeFailure } from '../store.js';
import { connect, processIdOf } from './connect.js';
import { ConnectionPool } from './pool.js';
import { parsePostgresUrl } from './url.js';

const dialect = DIALECTS.postgres;

const CONNECT_WITHIN = 2 * SECOND;
const ANSWER_WITHIN = 5 * SECOND;
const CONNECTIONS = 4;
const NAMED_STATEMENTS = 500;

// Every join here follows a key. A plan that was made while a table was small must not come to scan it.
const SETTINGS = {
  enable_seqscan: 'off',
  enable_hashjoin: 'off',
  enable_mergejoin: 'off',
  jit: 'off',
  // A sidecar that is cut off inside a transaction must not keep the others waiting.
  idle_in_transaction_session_timeout: CONNECT_WITHIN,
};

// The last two come from two replicas that create the same table.
const TAKEN = new Set(['23505', '42P07', '42710']);
const DEADLOCK = '40P01';

export function openPostgres(url: string, answerWithin = ANSWER_WITHIN): Store {
  const server = parsePostgresUrl(url);
  const settings = { ...server.settings, ...SETTINGS, statement_timeout: answerWithin };
  const setForTransaction = setting(settings, 'transaction');
  const direct = new WeakSet<pg.Client>();
  const pool = new ConnectionPool(CONNECTIONS, CONNECT_WITHIN, async () => {
    const client = await connect(server, CONNECT_WITHIN);
    // A pooler makes up the process id that it announces. Its sessions serve others too, so nothing may stay in them.
    const text = `${setting(settings, 'session')} where pg_backend_pid() = ${processIdOf(client)}`;
    const [rows] = await exchange(client, [{ text }], ANSWER_WITHIN).catch((error: unknown) => {
      client.connection.stream.destroy();
      throw error;
    });
    if (rows?.length) direct.add(client);
    return client;
  });
  const names = new Map<string, string>();

  function configOf(query: Query, isNamed: boolean): pg.QueryConfig {
    const { sql: plain, values } = compile(query, dialect);
    const text = query.mustChange ? failingUnlessChanged(plain) : plain;
    if (!isNamed) return { text, values: [...values] };
    if (!names.has(text) && names.size < NAMED_STATEMENTS) names.set(text, `s${names.size}`);
    return { name: names.get(text), text, values: [...values] };
  }

  async function transact(client: pg.Client, queries: Query[], begin: string): Promise<unknown[][]> {
    const isDirect = direct.has(client);
    const statements = queries.map((query) => configOf(query, isDirect));
    if (isDirect && statements.length <= 1) return exchange(client, statements, answerWithin);
    const opening = { text: isDirect ? begin : `${begin}; ${setForTransaction}` };
    return (await exchange(client, [opening, ...statements, { text: 'commit' }], answerWithin)).slice(1, -1);
  }

  async function run(queries: Query[], begin: string, mayRetry = true): Promise<unknown[][]> {
    let client: pg.Client | undefined;
    try {
      client = await pool.take();
      const results = await transact(client, queries, begin);
      pool.giveBack(client);
      return results;
    } catch (error) {
      const code = error instanceof pg.DatabaseError ? (error.code ?? '') : '';
      if (client) pool.giveBack(client, TAKEN.has(code));
      if (code === DEADLOCK && mayRetry) return run(queries, begin, false);
      throw TAKEN.has(code) ? new Conflict((error as Error).message) : storeFailure(error);
    }
  }

  return {
    dialect,
    all: async <Row>(query: Query<Row>) => (await run([query], 'begin'))[0] as Row[],
    read: async (queries) =>
      (await run(queries, 'begin isolation level repeatable read read only')) as Results<typeof queries>,
    write: async (queries) => (await run(queries, 'begin')) as Results<typeof queries>,
    // A commit has waited for the disk already.
    sync: async () => {},
    close: () => pool.close(),
  };
}

/** Sends everything before it reads any answer, which makes it one round trip. */
async function exchange(client: pg.Client, statements: pg.QueryConfig[], within: number): Promise<unknown[][]> {
  const socket = client.connection.stream;
  const deadline = setTimeout(() => socket.destroy(new Error(`no answer within ${within} ms`)), within);
  socket.cork();
  const sent = statements.map((statement) => client.query(statement));
  socket.uncork();
  const settled = await Promise.allSettled(sent);
  clearTimeout(deadline);
  return settled.map((result) => {
    if (result.status === 'rejected') throw result.reason;
    return result.value.rows;
  });
}

function setting(settings: Record<string, string | number>, scope: 'session' | 'transaction'): string {
  const calls = Object.entries(settings).map(
    ([name, value]) =>
      `set_config(${pg.escapeLiteral(name)}, ${pg.escapeLiteral(String(value))}, ${scope === 'transaction'})`,
  );
  return `select ${calls.join(', ')}`;
}

/** The commit is sent before any answer is read, so the statement itself must fail. It takes a key that every store has. */
function failingUnlessChanged(change: string): string {
  return `with changed as (${change} returning 1) insert into migrations select 1 where not exists (select from changed)`;
}
