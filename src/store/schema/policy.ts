import { createTables, type RowsOf, table } from '../table.js';

const tables = {
  /** Every signed activation. With none, the bundle that ships with Zonegate is active. */
  policy_versions: table({
    columns: { version: 'integer', digest: 'text', signature: 'text', signer: 'text', activated_at: 'integer' },
    key: ['version'],
  }),
  /** Users' bundles, as JSON. A version that rolls back shares the row of the one that it restores. */
  policy_bundles: table({ columns: { digest: 'text', bundle: 'text' }, key: ['digest'] }),
};

export type PolicyTables = RowsOf<typeof tables>;
export const createPolicy = createTables(tables);
