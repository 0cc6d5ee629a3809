import { createTables, type RowsOf, table } from '../table.js';

const tables = {
  /** Every signed activation. With none, the bundle that ships with Zonegate is active. */
  policy_versions: table({
    columns: { version: 'integer', revision: 'text', signature: 'text', activated_at: 'integer' },
    key: ['version'],
  }),
};

export type PolicyTables = RowsOf<typeof tables>;
export const createPolicy = createTables(tables);
