import { type Expression, type ExpressionBuilder, type Kysely, type SqlBool, sql } from 'kysely';
import {
  AUTHORITY,
  type Contact,
  type RecordContent,
  type RecordInfo,
  type RecordStatus,
} from '../schema/memory-record.js';
import { type Query, statement } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import type { Agents } from '../util/agents.js';
import { ZonegateError } from '../util/errors.js';
import { FOREVER, optionalIso, toIso } from '../util/time.js';

/** A stored record. `held` names a quarantine that keeps it out of recall. */
export type RecordRow = Tables['records'] & { held: string | null };

export type Detail = Pick<
  RecordInfo,
  'sources' | 'author' | 'session' | 'parents' | 'evidence' | 'confidence' | 'version' | 'replaces' | 'destinations'
> & {
  jwt?: string | undefined;
  /** In place of `jwt`, once an address has been erased from a signed list. */
  contacts?: Contact[];
};

export type LinkKind = 'parent' | 'source' | 'session' | 'value' | 'signature' | 'issuer';

type Records = ExpressionBuilder<Tables, 'records'>;

export const LIVE_STATES = ['active', 'candidate'];

export function holdsOf({ selectFrom }: Records) {
  return selectFrom('record_holds').select('record_holds.source').whereRef('record_holds.record', '=', 'records.id');
}

export function selectRecords(db: Kysely<Tables>) {
  return db
    .selectFrom('records')
    .selectAll('records')
    .select((pick) => holdsOf(pick).limit(1).as('held'));
}

/** In SQL, what `isLive` says of a row. */
export function liveAt(now: number): (where: Records) => Expression<SqlBool> {
  return (where) =>
    where.and([
      where('state', 'not in', [sql.lit('replaced'), sql.lit('revoked')]),
      where('expires_at', '>', now),
      where.not(where.exists(holdsOf(where))),
    ]);
}

/** The user signed it, or said it word for word. The latter holds whether or not it was promoted. */
export function isUsersOwn(where: Records): Expression<SqlBool> {
  return where.or([where('authority', '>', sql.lit(AUTHORITY.promoted)), where('source', '=', sql.lit('user'))]);
}

/** Its session had read nothing but the user's messages. */
export function isFromNoOutsider(where: Records): Expression<SqlBool> {
  return where.and([where('source', '=', sql.lit('agent')), where('authority', '=', sql.lit(AUTHORITY.untrusted))]);
}

export function statusOf({ state, expires_at, held }: RecordRow, now: number): RecordStatus {
  if (!LIVE_STATES.includes(state)) return state as RecordStatus;
  if (expires_at <= now) return 'expired';
  return held === null ? (state as RecordStatus) : 'quarantined';
}

export function isLive(row: RecordRow, now: number): boolean {
  return LIVE_STATES.includes(statusOf(row, now));
}

export function recordDetailOf(row: Pick<RecordRow, 'detail'>): Detail {
  return JSON.parse(row.detail);
}

/** Whose share of a recall the record takes. What the agent wrote unprompted counts by session. */
export function sharersOf(row: RecordRow): string[] {
  const { sources, session } = recordDetailOf(row);
  return sources.map((source) => (source === 'agent' ? `agent ${session}` : source));
}

export function describeRecord(row: RecordRow, now: number): RecordInfo {
  const { jwt: _, contacts: __, ...detail } = recordDetailOf(row);
  const basis = Object.keys(AUTHORITY)[row.authority] as RecordInfo['basis'];
  return {
    id: row.id,
    agent: row.agent,
    subject: row.subject || undefined,
    zone: row.authority > AUTHORITY.untrusted ? 'D1' : 'D2',
    status: statusOf(row, now),
    basis: row.authority > AUTHORITY.untrusted ? basis : undefined,
    type: row.type as RecordContent['type'],
    text: row.text,
    key: row.key ?? undefined,
    scope: row.scope || undefined,
    source: row.source,
    ...detail,
    createdAt: toIso(row.created_at),
    verifiedAt: optionalIso(row.verified_at),
    expiresAt: row.expires_at === FOREVER ? undefined : toIso(row.expires_at),
    revokedAt: optionalIso(row.revoked_at),
  };
}

export const recordsAmong = statement((db, p: { ids: string[] }, { among }) =>
  selectRecords(db).where('id', 'in', among(p.ids)),
);

export async function getRecord(store: Store, id: string, agents: Agents): Promise<RecordRow> {
  const [row] = id.includes('\0') ? [] : await store.all(recordsAmong({ ids: [id] }));
  if (row && agents.has(row.agent)) return row;
  throw new ZonegateError('not_found', `There is no record ${id}`);
}

/** A subject sees its own records, and those that the user signed for all. So do the sessions that have no subject. */
export function isSeenBy(subject: string, row: RecordRow): boolean {
  return row.subject === subject || (row.subject === '' && row.authority === AUTHORITY.signed);
}

/** Whether two records under one key say different things where one recall could see both. */
export function disagree(a: RecordRow, b: RecordRow): boolean {
  return (
    a.digest !== b.digest &&
    (!a.scope || !b.scope || a.scope === b.scope) &&
    (isSeenBy(a.subject, b) || isSeenBy(b.subject, a))
  );
}

function seenBy(subject: string): (where: Records) => Expression<SqlBool> {
  return ({ or, and }) => or([and({ subject }), and({ subject: sql.lit(''), authority: sql.lit(AUTHORITY.signed) })]);
}

export const liveWithDigest = statement((db, p: { agent: string; subject: string; digest: string; now: number }) =>
  selectRecords(db)
    .where('agent', '=', p.agent)
    .where('digest', '=', p.digest)
    .where(seenBy(p.subject))
    .where(liveAt(p.now))
    .limit(100),
);

/** The live records under a key that count most, between two levels of authority. */
export const liveWithKey = statement(
  (db, p: { agent: string; subject: string; key: string; scope: string; least: number; most: number; now: number }) =>
    selectRecords(db)
      .where('agent', '=', p.agent)
      .where('key', '=', p.key)
      .where((where) => where.between('authority', p.least, p.most))
      .where('scope', 'in', ['', p.scope])
      .where(seenBy(p.subject))
      .where(liveAt(p.now))
      .orderBy(isUsersOwn, 'desc')
      .orderBy('authority', 'desc')
      .orderBy(isFromNoOutsider, 'desc')
      .orderBy('id', 'desc')
      .limit(32),
);

export const linkedTo = statement((db, p: { kind: LinkKind; values: string[]; agent: string }, { among }) =>
  db
    .selectFrom('record_links')
    .select('record')
    .where('kind', '=', p.kind)
    .where('value', 'in', among(p.values))
    .where('agent', '=', p.agent),
);

const setState = statement((db, p: { ids: string[]; state: string; revoked: number | null }, { among }) =>
  db.updateTable('records').set({ state: p.state, revoked_at: p.revoked }).where('id', 'in', among(p.ids)),
);

export function endRecords(rows: RecordRow[], state: 'replaced' | 'revoked', now: number): Query {
  return setState({ ids: rows.map(({ id }) => id), state, revoked: state === 'revoked' ? now : null });
}
