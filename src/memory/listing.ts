import { sql } from 'kysely';
import type { Visible } from '../auth/access.js';
import { storedSource } from '../origins/source.js';
import { sightingOf } from '../origins/untrusted.js';
import type { RecordConflict } from '../schema/memory-answers.js';
import { AUTHORITY, type RecordInfo } from '../schema/memory-record.js';
import type { MemoryPage, RecordFilter } from '../schema/memory-requests.js';
import { ofAgents } from '../store/agents.js';
import { startsWith } from '../store/prefixes.js';
import { query } from '../store/query.js';
import type { Agents } from '../util/agents.js';
import { pageOf } from '../util/pages.js';
import type { MemoryParts } from './parts.js';
import {
  describeRecord,
  disagree,
  getRecord,
  holdsOf,
  isFromNoOutsider,
  isUsersOwn,
  LIVE_STATES,
  liveAt,
  selectRecords,
} from './rows.js';
import { canonicalKey } from './terms.js';

const RECORDS_A_CONFLICT = 50;

/** Newest first. */
export async function listRecords(
  { store, clock }: MemoryParts,
  { agents, status, zone, source, key, scope, subject, cursor, limit }: Visible<RecordFilter>,
): Promise<{ records: RecordInfo[]; next?: string | undefined }> {
  const now = clock();
  const rows = await store.all(
    query((db) => {
      let select = selectRecords(db)
        .where(ofAgents(agents))
        .where(({ and }) => and({ scope, subject }));
      if (zone) select = select.where('authority', zone === 'D1' ? '>' : '=', AUTHORITY.untrusted);
      if (key !== undefined) {
        const keyed = db
          .selectFrom('records')
          .select('id')
          .where(ofAgents(agents))
          .where('key', '=', canonicalKey(key));
        select = select.where('id', 'in', keyed);
      }
      if (cursor !== undefined) select = select.where('id', '<', cursor);
      if (source !== undefined) {
        const links = db.selectFrom('record_links').select('record').where('kind', '=', 'source');
        select = select.where('id', 'in', links.where('value', 'in', [source, storedSource(source)]));
      }
      if (status === undefined || LIVE_STATES.includes(status)) select = select.where(liveAt(now));
      if (status === 'expired' || status === 'quarantined') {
        select = select.where('state', 'not in', ['replaced', 'revoked']);
        select = select.where('expires_at', status === 'expired' ? '<=' : '>', now);
        if (status === 'quarantined') select = select.where((where) => where.exists(holdsOf(where)));
      } else if (status) select = select.where('state', '=', status);
      return select.orderBy('id', 'desc').limit(limit + 1);
    }),
  );
  const { items, next } = pageOf(rows, limit, ({ id }) => id);
  return { records: items.map((row) => describeRecord(row, now)), next };
}

/** The keys under which live records that one recall could see say different things. */
export async function listConflicts(
  { store, clock }: MemoryParts,
  { agents, cursor = '\n', limit }: Visible<MemoryPage>,
): Promise<{ conflicts: RecordConflict[]; next?: string | undefined }> {
  const now = clock();
  const [lastAgent = '', lastKey = ''] = cursor.split('\n');
  const keys = await store.all(
    query((db) =>
      db
        .selectFrom('record_links')
        .select(['agent', 'value as key'])
        .where('kind', '=', 'dispute')
        .where(ofAgents(agents))
        .where(({ eb, refTuple, tuple }) => eb(refTuple('value', 'agent'), '>', tuple(lastKey, lastAgent)))
        .where(({ eb }) => {
          const texts = db
            .selectFrom('records')
            .select(({ fn }) => fn.count<number>('digest').distinct().as('texts'))
            .where('records.agent', '=', sql.ref<string>('record_links.agent'))
            .where('key', '=', sql.ref<string>('record_links.value'))
            .where(liveAt(now));
          return eb(texts, '>', sql.lit(1));
        })
        .orderBy('value')
        .orderBy('agent')
        .limit(limit + 1),
    ),
  );
  const { items, next } = pageOf(keys, limit, (last) => `${last.agent}\n${last.key}`);
  const groups = await store.read(
    items.map((item) =>
      query((db) =>
        selectRecords(db)
          .where('agent', '=', item.agent)
          .where('key', '=', item.key)
          .where(liveAt(now))
          .orderBy(isUsersOwn, 'desc')
          .orderBy('authority', 'desc')
          .orderBy(isFromNoOutsider, 'desc')
          .orderBy('id', 'desc')
          .limit(RECORDS_A_CONFLICT),
      ),
    ),
  );
  const conflicts = items.map((item, n) => {
    const rows = groups[n] ?? [];
    const disputed = rows.filter((a) => rows.some((b) => disagree(a, b)));
    return { ...item, records: disputed.map((row) => describeRecord(row, now)) };
  });
  return { conflicts: conflicts.filter(({ records }) => records.length > 0), next };
}

export interface RecordTrait {
  agents: Agents;
  /** A destination, in canonical form. */
  value?: string | undefined;
  /** What the keys of the destinations in a domain or a folder start with. */
  prefix?: string | undefined;
  source?: string | undefined;
  limit?: number | undefined;
}

/** The first records that name a value or come from a source, oldest first. */
export async function recordsWith(
  { store, clock }: MemoryParts,
  { agents, value, prefix, source, limit = 100 }: RecordTrait,
): Promise<RecordInfo[]> {
  const rows = await store.all(
    query((db) => {
      const links = db
        .selectFrom('record_links')
        .select('record')
        .where('kind', '=', source === undefined ? 'value' : 'source')
        .where(({ eb }) =>
          prefix
            ? startsWith('value', prefix)
            : eb('value', '=', value === undefined ? storedSource(source ?? '') : sightingOf(value)),
        )
        .where(ofAgents(agents, 'record_links.agent'));
      return selectRecords(db).where('id', 'in', links.orderBy('record').limit(limit)).orderBy('id');
    }),
  );
  return rows.map((row) => describeRecord(row, clock()));
}

export async function readRecord({ store, clock }: MemoryParts, id: string, agents: Agents): Promise<RecordInfo> {
  return describeRecord(await getRecord(store, id, agents), clock());
}
