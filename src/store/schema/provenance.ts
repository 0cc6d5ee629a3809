import { createTables, type RowsOf, table } from '../table.js';

const tables = {
  sessions: table({
    columns: { agent: 'text', name: 'text', cwd: 'text?', parent: 'text?' },
    key: ['agent', 'name'],
    compact: true,
  }),
  /** `text` is redacted and cut short, and may be dropped. `digest` is that of a user's whole message. */
  events: table({
    columns: {
      id: 'text',
      agent: 'text',
      session: 'text',
      at: 'integer',
      type: 'text',
      source: 'text',
      call: 'text?',
      digest: 'text?',
      text: 'text?',
    },
    key: ['id'],
    indexes: [
      ['agent', 'session', 'id'],
      ['agent', 'source', 'id'],
    ],
  }),
  /** Checked calls, until their results come. `detail` holds the arguments, to tell an echo from news. */
  calls: table({
    columns: {
      agent: 'text',
      session: 'text',
      call: 'text',
      tool: 'text',
      hash: 'text',
      state: 'text',
      detail: 'text',
      at: 'integer',
    },
    key: ['agent', 'session', 'call'],
  }),
  /** Positive evidence, by the digest of a value's name. `record` is the D1 record that gives it, or empty. */
  vouches: table({
    columns: { key: 'text', origin: 'text', record: 'text', expires_at: 'integer' },
    key: ['key', 'origin', 'record'],
    compact: true,
  }),
  /** The first event in D2 that held a value, by a short digest. A collision can only add suspicion. */
  marks: table({ columns: { mark: 'integer', event: 'text' }, key: ['mark'], compact: true }),
  /** Every event that named an address, link, channel or absolute path. People read these; checks do not. */
  sightings: table({
    columns: { agent: 'text', value: 'text', event: 'text' },
    key: ['agent', 'value', 'event'],
    indexes: [['event']],
    compact: true,
  }),
  /** Relative paths that the user named before the session had a cwd. */
  unplaced_paths: table({
    columns: { agent: 'text', session: 'text', event: 'text', at: 'integer', paths: 'text' },
    key: ['agent', 'session', 'event'],
  }),
};

export type ProvenanceTables = RowsOf<typeof tables>;
export const createProvenance = createTables(tables);
