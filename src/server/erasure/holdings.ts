import { decodeJwt } from 'jose';
import { sql } from 'kysely';
import { auditRowsOf, toRecord } from '../../log/read.js';
import { LIVE_STATES, type RecordRow, recordDetailOf, selectRecords } from '../../memory/rows.js';
import type { GrantClaims } from '../../schema/grant.js';
import { ofAgents } from '../../store/agents.js';
import { query } from '../../store/query.js';
import type { Store } from '../../store/store.js';
import { rowsWhere } from '../../store/sweep.js';
import type { Tables } from '../../store/tables.js';
import type { Agents } from '../../util/agents.js';
import type { Party } from './party.js';

/** What is erased whole, but for `lists`. */
export interface Holdings {
  sessions: Tables['sessions'][];
  records: RecordRow[];
  /** Signed records that have the address only among their contacts. */
  lists: RecordRow[];
  grants: Tables['grants'][];
  hasSession(agent: unknown, session: unknown): boolean;
}

/** A session's subject while it is being erased. An erasure that was cut short finds it again by this. */
export const closing = (subject: string): string => `\n${subject.replace(/^\n/, '')}`;

async function gathered<Row>(runs: AsyncIterable<Row[]>): Promise<Row[]> {
  const rows: Row[][] = [];
  for await (const run of runs) rows.push(run);
  return rows.flat();
}

export async function holdingsOf(store: Store, party: Party, agents: Agents): Promise<Holdings> {
  const [sessions, found] = await (party.subject === undefined
    ? ofAddress(store, party, agents)
    : ofSubject(store, party.subject, agents));
  const lists = found.filter(
    (row) => party.subject === undefined && LIVE_STATES.includes(row.state) && !party.isIn(recordText(row, false)),
  );
  const records = found.filter((row) => !lists.includes(row));
  const names = new Set(sessions.map(({ agent, name }) => `${agent}\n${name}`));
  const hasSession = (agent: unknown, session: unknown): boolean =>
    typeof session === 'string' && names.has(`${agent}\n${session}`);
  const grants: Holdings['grants'] = [];
  for await (const rows of rowsWhere(store, 'grants', ['id'], ({ agent }) => agents.has(agent))) {
    const claimed = rows.map((row) => ({ row, ...(JSON.parse(row.claims) as GrantClaims) }));
    // A grant that remembers a call holds that call's destinations, and an approval would still let it run.
    const callOf = ({ remembers, approves }: GrantClaims): string => remembers ?? approves?.decision ?? '';
    const calls = new Map((await auditRowsOf(store, claimed.map(callOf))).map((row) => [row.id, row]));
    for (const { row, ...claims } of claimed) {
      const call = calls.get(callOf(claims));
      const approvesTheirs = claims.approves && call && party.isIn(call.record + call.body);
      if (
        party.isIn(row.claims) ||
        approvesTheirs ||
        hasSession(row.agent, claims.session ?? (call && toRecord(call)?.session))
      )
        grants.push(row);
    }
  }
  return { sessions, records, lists, grants, hasSession };
}

function ofSubject(store: Store, subject: string, agents: Agents): Promise<[Holdings['sessions'], RecordRow[]]> {
  // The last condition lets both databases use the partial indexes.
  const theirs = sql<boolean>`subject in (${subject}, ${closing(subject)}) and ${ofAgents(agents)} and subject <> ''`;
  return store.read([
    query((db) => db.selectFrom('sessions').selectAll().where(theirs)),
    query((db) => selectRecords(db).where(theirs)),
  ]);
}

/** All that a record says, with what was signed. */
export function recordText(row: Tables['records'], withContacts: boolean): string {
  const { jwt, contacts, ...detail } = recordDetailOf(row);
  const { contacts: signed, ...claims } = jwt ? decodeJwt(jwt) : { contacts };
  return JSON.stringify([{ ...row, detail }, claims, withContacts && signed]);
}

/** Hosts often name a session or a subject by an address. */
async function ofAddress(store: Store, party: Party, agents: Agents): Promise<[Holdings['sessions'], RecordRow[]]> {
  const isNamed = ({ agent, name, subject }: Tables['sessions']): boolean =>
    agents.has(agent) && party.isIn(`${name} ${subject}`);
  const mentions = (row: Tables['records']): boolean => agents.has(row.agent) && party.isIn(recordText(row, true));
  const records = await gathered(rowsWhere(store, 'records', ['id'], mentions));
  return [
    await gathered(rowsWhere(store, 'sessions', ['agent', 'name'], isNamed)),
    records.map((row) => ({ ...row, held: null })),
  ];
}
