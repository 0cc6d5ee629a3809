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
  /** How far each reader of the log has come in each chain. `mover` tells which write moved it last. */
  cursors: table({
    columns: { reader: 'text', agent: 'text', seq: 'integer', mover: 'text' },
    key: ['reader', 'agent'],
    compact: true,
  }),

  // The next four are made from the log, after the check has been answered.

  /** What many records have in common. A shape has a row for each of its reasons, or one with none. */
  shapes: table({
    columns: { shape: 'integer', reason: 'text', agent: 'text', type: 'text', tool: 'text', decision: 'text' },
    key: ['shape', 'reason'],
    compact: true,
  }),
  /** The records under each facet: the digest of a session, a value, both, a source, or nothing. */
  postings: table({
    columns: { facet: 'integer', shape: 'integer', id: 'text', hour: 'integer' },
    key: ['facet', 'shape', 'id'],
    compact: true,
  }),
  hourly_counts: table({
    columns: { hour: 'integer', shape: 'integer', count: 'integer' },
    key: ['hour', 'shape'],
    compact: true,
  }),
  /** A call that needs consent, from its first refusal at `opened` to its answer. `decision` is its latest refusal. */
  requests: table({
    columns: { hash: 'text', opened: 'integer', agent: 'text', decision: 'text', status: 'text', approval: 'text?' },
    key: ['hash', 'opened'],
    indexes: [['status', 'decision']],
    compact: true,
  }),

  /** The webhook's outbox. A message that is done with stays a while, due never, so that it is not made again. */
  deliveries: table({
    columns: { id: 'text', payload: 'text', attempts: 'integer', due: 'integer', at: 'integer' },
    key: ['id'],
    indexes: [['due']],
  }),
  /** One-time links to the console. `host` may serve the console until the session that the link opens has ended. */
  console_links: table({
    columns: { digest: 'text', host: 'text', scope: 'text', used: 'integer', at: 'integer' },
    key: ['digest'],
  }),
};

export type AuditTables = RowsOf<typeof tables>;
export const createAudit = createTables(tables);
