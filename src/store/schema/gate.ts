import { createTables, type RowsOf, table } from '../table.js';

const tables = {
  /**
   * `changed` is the place in the agent's audit chain of the last change, which lets a sidecar catch up.
   * `live_until` starts as the expiry. Revocation and the last use bring it forward.
   */
  grants: table({
    columns: {
      id: 'text',
      agent: 'text',
      issuer: 'text',
      jti: 'text',
      jwt: 'text',
      claims: 'text',
      spent: 'integer',
      live_until: 'integer',
      revoked_at: 'integer?',
      changed: 'integer',
    },
    key: ['id'],
    indexes: [['agent', 'changed'], ['jti']],
  }),
  /** The uses that a call has paid for, so that a repeated check does not pay again. */
  payments: table({
    columns: { hash: 'text', call: 'text', named: 'integer', grants: 'text', at: 'integer' },
    key: ['hash', 'call'],
    compact: true,
  }),
  /** A running count of allowed calls: `before` the moment `at`, and the `total` after it. */
  tallies: table({
    columns: { agent: 'text', tool: 'text', at: 'integer', before: 'integer', total: 'integer' },
    key: ['agent', 'tool', 'at'],
    compact: true,
  }),
};

export type GateTables = RowsOf<typeof tables>;
export const createGate = createTables(tables);
