import { createTables, type RowsOf, table } from '../table.js';

const tables = {
  /** Ids sort by time. `serial` counts an agent's records. `detail` is JSON: what is shown, and never searched. */
  records: table({
    columns: {
      id: 'text',
      agent: 'text',
      serial: 'integer',
      state: 'text',
      authority: 'integer',
      type: 'text',
      text: 'text',
      digest: 'text',
      key: 'text?',
      scope: 'text',
      source: 'text',
      detail: 'text',
      created_at: 'integer',
      expires_at: 'integer',
      verified_at: 'integer?',
      revoked_at: 'integer?',
    },
    key: ['id'],
    unique: ['agent', 'serial'],
    indexes: [
      ['state', 'id'],
      ['agent', 'id'],
      ['agent', 'state', 'id'],
      ['agent', 'digest'],
      ['agent', 'key', 'authority', 'id'],
    ],
  }),
  /** The ways to find a record: by a parent, source, session, destination, signature, issuer or disputed key. */
  record_links: table({
    columns: { kind: 'text', value: 'text', agent: 'text', record: 'text' },
    key: ['kind', 'value', 'agent', 'record'],
    compact: true,
  }),
  /** The full-text index of live records. `term` and `source` are short digests. */
  record_terms: table({
    columns: { term: 'integer', serial: 'integer', weight: 'integer', source: 'integer' },
    key: ['term', 'serial'],
    compact: true,
  }),
  recalls: table({
    columns: {
      id: 'text',
      agent: 'text',
      session: 'text',
      role: 'text',
      at: 'integer',
      query: 'text?',
      records: 'text',
    },
    key: ['id'],
    indexes: [['agent', 'session', 'id']],
  }),
  /** Each record of each recall. */
  record_reads: table({
    columns: { record: 'text', recall: 'text', agent: 'text', session: 'text', at: 'integer' },
    key: ['record', 'recall'],
    indexes: [['agent', 'session', 'at']],
    compact: true,
  }),
  /** Quarantined sources. The empty source stands for a freeze of all the agent's writes. */
  memory_stops: table({ columns: { agent: 'text', source: 'text', at: 'integer' }, key: ['agent', 'source'] }),
  /** The quarantines that keep a record out of recall. */
  record_holds: table({
    columns: { record: 'text', source: 'text', agent: 'text' },
    key: ['record', 'source'],
    indexes: [['agent', 'source']],
    compact: true,
  }),
};

export type MemoryTables = RowsOf<typeof tables>;
export const createMemory = createTables(tables);
