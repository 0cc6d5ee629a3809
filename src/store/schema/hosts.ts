import { createTables, type RowsOf, table } from '../table.js';

const tables = {
  /** When each guard last showed that one stage of its work runs. */
  check_ins: table({
    columns: { agent: 'text', guard: 'text', stage: 'text', token: 'text', at: 'integer' },
    key: ['agent', 'guard', 'stage'],
    compact: true,
  }),
  /** Digests of what the model handed to a scheduler or another agent: of its first words, and of all of them. */
  handoffs: table({
    columns: { agent: 'text', opening: 'text', words: 'integer', digest: 'text' },
    key: ['agent', 'opening', 'digest'],
    compact: true,
  }),
  /** Asks that a host has put to the user in its own prompt, until it tells what came of them. */
  open_asks: table({
    columns: { agent: 'text', session: 'text', call: 'text', asker: 'text', decision: 'text' },
    key: ['agent', 'session', 'call'],
    compact: true,
  }),
};

export type HostTables = RowsOf<typeof tables>;
export const createHosts = createTables(tables);
