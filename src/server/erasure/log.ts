import { dropSealed } from '../../grants/sealed-calls.js';
import { ERASED, ERASURE, isLinkedByText } from '../../log/chain.js';
import { type AuditRow, toRecord } from '../../log/read.js';
import { readSpans, type Span } from '../../log/spans.js';
import { dropAnnouncements } from '../../review/delivery/announcements.js';
import { uncount } from '../../review/refiling.js';
import { TERM_KINDS, termsOf } from '../../review/terms.js';
import { type AuditRecord, isDecision } from '../../schema/audit.js';
import type { Query } from '../../store/query.js';
import { deleteBy, updateBy } from '../../store/statements.js';
import { sha256 } from '../../util/digest.js';
import { toIso } from '../../util/time.js';
import type { App } from '../app.js';

const replaceRecord = updateBy('audit', ['id'], ['type', 'record', 'body']);
const replaceEntry = updateBy('audit_entries', ['id'], ['type', 'session', 'tool', 'decision', 'reasons']);
const removeTerm = deleteBy('audit_terms', 'kind', 'term', 'id');
const removeRequests = deleteBy('requests', 'hash', 'decision');
const removeCall = deleteBy('calls', 'agent', 'session', 'call', 'hash');
const removeAsk = deleteBy('open_asks', 'agent', 'session', 'call');

/** Puts a digest in the place of each record of a chain that `isTheirs`. Gives their number. */
export async function eraseInChain(
  app: App,
  chain: Span,
  isTheirs: (record: AuditRecord, text: string) => boolean,
): Promise<number> {
  let erased = 0;
  let previousHash = '';
  for await (const rows of readSpans(app.store, [chain])) {
    const places: number[] = [];
    const writes: Query[] = [];
    for (const row of rows) {
      const record = row.type === ERASED ? undefined : toRecord(row);
      if (record && isTheirs(record, row.record + row.body)) {
        places.push(row.seq);
        writes.push(remnantOf(row, previousHash), ...tracesOf(record));
      }
      previousHash = row.hash;
    }
    if (places.length > 0) await app.audit.record(chain.agent, () => ({ type: ERASURE, fields: { places }, writes }));
    erased += places.length;
  }
  return erased;
}

function remnantOf(row: AuditRow, previousHash: string): Query {
  const { id, agent, seq, at } = row;
  const digest = isLinkedByText(previousHash, row) ? undefined : sha256(row.record);
  const record = JSON.stringify({ id, agent, seq, at: toIso(at), type: ERASED, digest });
  return replaceRecord({ id, type: ERASED, record, body: null });
}

/** The writes that take a record out of the index and the queue. */
function tracesOf(record: AuditRecord): Query[] {
  const { id } = record;
  const terms = termsOf(record);
  const writes = [
    replaceEntry({ id, type: ERASED, session: '', tool: '', decision: '', reasons: '[]' }),
    ...TERM_KINDS.flatMap((kind) => Array.from(terms[kind], (term) => removeTerm({ kind, term, id }))),
  ];
  if (!isDecision(record)) return writes;
  const { agent, session, call, callHash: hash } = record;
  return [
    ...uncount(id),
    ...writes,
    removeRequests({ hash, decision: id }),
    dropSealed({ hash }),
    removeCall({ agent, session, call, hash }),
    removeAsk({ agent, session, call }),
    ...dropAnnouncements(id),
  ];
}
