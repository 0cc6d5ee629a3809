import { createTables, type RowsOf, table } from '../table.js';

const tables = {
  /**
   * One hash chain for each agent, and one under the empty name for the deployment. `hash` covers the
   * hash before it and `record`. `record` holds the digest of `body`, so a body can be dropped.
   */
  audit: table({
    columns: {
      id: 'text',
      agent: 'text',
      seq: 'integer',
      at: 'integer',
      type: 'text',
      record: 'text',
      body: 'text?',
      hash: 'text',
    },
    key: ['id'],
    unique: ['agent', 'seq'],
  }),
};

export type AuditTables = RowsOf<typeof tables>;
export const createAudit = createTables(tables);
