import { createTables, type RowsOf, table } from '../table.js';

const tables = {
  settings: table({ columns: { name: 'text', value: 'text' }, key: ['name'] }),
  /** Users' public keys. `ordinal` lets only one of two racing keys be the first. */
  keys: table({
    columns: {
      id: 'text',
      ordinal: 'integer',
      jwk: 'text',
      name: 'text',
      enrolled_at: 'integer',
      revoked_at: 'integer?',
    },
    key: ['id'],
    unique: ['ordinal'],
  }),
  tokens: table({
    columns: {
      id: 'text',
      digest: 'text',
      scope: 'text',
      agent: 'text?',
      role: 'text?',
      session: 'text?',
      name: 'text?',
      created_at: 'integer',
      expires_at: 'integer?',
      revoked_at: 'integer?',
    },
    key: ['id'],
    unique: ['digest'],
  }),
};

export type DeploymentTables = RowsOf<typeof tables>;
export const createDeployment = createTables(tables);
