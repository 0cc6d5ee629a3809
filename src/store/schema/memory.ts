import { createTables, type RowsOf, table } from '../table.js';

const tables = {
  records: table({
    columns: {
      id: 'text',
      agent: 'text',
      text: 'text',
      destinations: 'text',
      jwt: 'text',
      created_at: 'integer',
      expires_at: 'integer?',
      revoked_at: 'integer?',
    },
    key: ['id'],
    indexes: [['agent']],
  }),
};

export type MemoryTables = RowsOf<typeof tables>;
export const createMemory = createTables(tables);
