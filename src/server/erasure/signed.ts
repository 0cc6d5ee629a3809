import { setImmediate as nextTurn } from 'node:timers/promises';
import { sql } from 'kysely';
import { revokeGrant } from '../../grants/revocation.js';
import { ERASURE } from '../../log/chain.js';
import { contactsOf, unlistContacts } from '../../memory/contacts.js';
import { NOTE_SOURCE } from '../../memory/exposure.js';
import { unindexRecord } from '../../memory/postings.js';
import { LIVE_STATES, type RecordRow, recordDetailOf, recordsAmong } from '../../memory/rows.js';
import { retireRecords, trustDestinations } from '../../memory/signed.js';
import { dropAnnouncements } from '../../review/delivery/announcements.js';
import type { GrantClaims } from '../../schema/grant.js';
import { rawQuery } from '../../store/query.js';
import { deleteBy, updateBy } from '../../store/statements.js';
import { sweep } from '../../store/sweep.js';
import { Agents } from '../../util/agents.js';
import { runsOf } from '../../util/slices.js';
import type { App } from '../app.js';
import type { Holdings } from './holdings.js';
import type { Party } from './party.js';

const RECORDS_A_WRITE = 100;

const removeRecord = deleteBy('records', 'id');
const removals = [deleteBy('record_holds', 'record'), deleteBy('record_reads', 'record')];
const saveDetail = updateBy('records', ['id'], ['detail']);
const blankGrant = updateBy('grants', ['id'], ['jwt', 'claims']);

/** Deletes records of memory. The link of a signature stays, so that posting it again revives nothing. */
export async function removeRecords({ store, audit }: App, records: RecordRow[]): Promise<void> {
  for (const agent of new Set(records.map((record) => record.agent))) {
    const ids = records.filter((record) => record.agent === agent).map(({ id }) => id);
    await sweep(store, {
      table: 'record_links',
      key: ['kind', 'value', 'agent', 'record'],
      stale: sql`kind <> 'signature' and record in ${store.dialect.among(ids)}`,
    });
    for (const run of runsOf(ids, RECORDS_A_WRITE)) {
      await audit.record(agent, async ({ now }) => {
        const rows = await store.all(recordsAmong({ ids: run }));
        const notes = sql`agent = ${agent} and source in ${store.dialect.among(run.map((id) => NOTE_SOURCE + id))}`;
        const writes = [
          ...retireRecords(rows, 'revoked', now),
          ...rows.flatMap((row) => [
            unindexRecord(row),
            removeRecord(row),
            ...removals.map((remove) => remove({ record: row.id })),
          ]),
          rawQuery(sql`delete from sightings where event in (select id from events where ${notes})`),
          rawQuery(sql`update events set text = null, packed = null where ${notes}`),
          rawQuery(sql`
            delete from record_links where kind = 'dispute' and agent = ${agent} and value in ${store.dialect.among(rows.flatMap(({ key }) => key ?? []))}
            and not exists (select 1 from records where records.agent = ${agent} and key = record_links.value)`),
        ];
        return { type: ERASURE, fields: { records: rows.length }, writes };
      });
      await nextTurn();
    }
  }
}

/** Takes an address out of signed lists of contacts. Their signed text goes, since it holds the address. */
export async function shortenLists({ store, audit }: App, party: Party, lists: RecordRow[]): Promise<void> {
  const kept = (values: string[] = []): string[] => values.filter((value) => !party.isIn(value));
  for (const { id, agent } of lists) {
    await audit.record(agent, async () => {
      const [row] = await store.all(recordsAmong({ ids: [id] }));
      if (!row) return undefined;
      const contacts = contactsOf(row)
        .map(({ names, emails, phones }) => ({ names: kept(names), emails: kept(emails), phones: kept(phones) }))
        .filter(({ emails, phones }) => emails.length + phones.length > 0);
      const shorter = { ...row, detail: JSON.stringify({ ...recordDetailOf(row), jwt: undefined, contacts }) };
      const listing = LIVE_STATES.includes(row.state) ? trustDestinations(shorter) : [];
      return { type: ERASURE, fields: { list: id }, writes: [...unlistContacts(row), saveDetail(shorter), ...listing] };
    });
  }
}

/** Revokes grants, and keeps of each only what stops it from being posted again. */
export async function removeGrants(app: App, rows: Holdings['grants']): Promise<void> {
  for (const { id, claims } of rows) {
    await revokeGrant(app, id, Agents.all);
    const { iss, aud, jti, iat, exp, sub, tools }: GrantClaims = JSON.parse(claims);
    await app.store.write([
      ...dropAnnouncements(id),
      blankGrant({ id, jwt: '', claims: JSON.stringify({ iss, aud, jti, iat, exp, sub, tools, allow: [] }) }),
    ]);
  }
}
