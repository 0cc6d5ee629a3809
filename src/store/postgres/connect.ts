import pg from 'pg';
import { type Transport, transportsFor } from './tls.js';
import type { Server } from './url.js';

const types = new pg.TypeOverrides();
for (const type of [pg.types.builtins.INT8, pg.types.builtins.NUMERIC]) types.setTypeParser(type, Number);

// PostgreSQL turns a client away with a code of class 28, and PgBouncer with the other.
const TURNED_AWAY = /^(?:28|08P01)/;
const NO_TLS = 'The server does not support SSL connections';

/** What the driver has, and its types leave out. */
interface Internals {
  processID: number | null;
  connectionParameters: { options: string };
}

/** Connects in the first way that the `sslmode` allows and the server accepts. */
export async function connect(server: Server, within: number): Promise<pg.Client> {
  const deadline = performance.now() + within;
  const reasons = new Set<string>();
  for (const transport of transportsFor(server.tls)) {
    const client = clientFor(server, transport, deadline - performance.now());
    try {
      await client.connect();
      return client;
    } catch (thrown) {
      client.connection.stream.destroy();
      const error = thrown as NodeJS.ErrnoException;
      // A name with several addresses fails with a code and no message.
      reasons.add(error.message || String(error.code));
      if (error instanceof pg.DatabaseError && !TURNED_AWAY.test(error.code ?? '')) break;
      // The driver's timer may be a little early.
      if (deadline - performance.now() < 10) break;
    }
  }
  if (reasons.size > 1) reasons.delete(NO_TLS);
  throw new Error([...reasons].join('; '));
}

/** The process id that the other end announced. */
export function processIdOf(client: pg.Client): number {
  return Number((client as unknown as Internals).processID);
}

function clientFor({ config, switches }: Server, ssl: Transport, within: number): pg.Client {
  const client = new pg.Client({
    fallback_application_name: 'zonegate',
    ...config,
    ssl,
    connectionTimeoutMillis: Math.max(1, within),
    keepAlive: true,
    pipeline: true,
    types,
  });
  // Given no options, the driver would send PGOPTIONS, which PgBouncer refuses.
  (client as unknown as Internals).connectionParameters.options = switches;
  // A broken connection fails its queries, and they report it.
  return client.on('error', () => {});
}
