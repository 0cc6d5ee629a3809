import { sql } from 'kysely';
import { partyDigest } from '../../memory/erased.js';
import { addressesIn } from '../../memory/erased-addresses.js';
import { keptTextOf } from '../../origins/kept-text.js';
import { query, rawQuery } from '../../store/query.js';
import type { Store } from '../../store/store.js';
import { rowsWhere } from '../../store/sweep.js';
import type { Tables } from '../../store/tables.js';
import { Agents } from '../../util/agents.js';
import { valueOfKey } from '../../util/domain-first.js';
import type { App } from '../app.js';
import { eraseParty, noteErasure } from './erase.js';
import { recordText } from './holdings.js';
import { type Party, partyAt, partyIn } from './party.js';

/** Erases in a restored store whoever has been erased in the `present` one. Only digests tell who that was. */
export async function eraseAgain(present: Store, restored: App): Promise<void> {
  const all = query((db) => db.selectFrom('erasures').selectAll());
  const keyOf = ({ digest, agents, at }: Tables['erasures']): string => `${digest} ${agents} ${at}`;
  const done = new Set((await restored.store.all(all)).map(keyOf));
  const erasures = (await present.all(all)).filter((erasure) => !done.has(keyOf(erasure)));
  if (erasures.length === 0) return;

  const parties = await partiesAmong(restored.store, new Set(erasures.map(({ digest }) => digest)));
  for (const erasure of erasures) {
    const party = parties.get(erasure.digest);
    if (party) await eraseParty(restored, party, Agents.matching(JSON.parse(erasure.agents)));
    await restored.store.write([noteErasure(erasure)]);
  }
}

/** Those whom a store holds anything about, and who have one of these digests. */
async function partiesAmong(store: Store, digests: Set<string>): Promise<Map<string, Party>> {
  const parties = new Map<string, Party>();
  async function search<Name extends keyof Tables>(
    table: Name,
    key: (keyof Tables[Name] & string)[],
    textOf: (row: Tables[Name]) => string = JSON.stringify,
  ): Promise<void> {
    for await (const rows of rowsWhere(store, table, key, () => true)) {
      for (const address of addressesIn(rows.map((row) => textOf(row)).join('\n'))) {
        const digest = partyDigest(address.kind, address.value);
        if (digests.has(digest) && !parties.has(digest)) parties.set(digest, partyAt([address]));
      }
    }
  }
  await search('sessions', ['agent', 'name']);
  await search('records', ['id'], (row) => recordText(row, true));
  await search('grants', ['id'], ({ claims }) => claims);
  await search('events', ['id'], (row) => JSON.stringify({ ...row, packed: keptTextOf(row) }));
  await search('sightings', ['agent', 'value', 'event'], ({ value }) => valueOfKey(value));
  await search('recalls', ['id']);
  await search('audit', ['id'], ({ record, body }) => `${record} ${body}`);

  const subjects = rawQuery(sql<{ subject: string }>`select subject from sessions union select subject from records`);
  for (const named of await store.all(subjects)) parties.set(partyDigest('subject', named.subject), partyIn(named));
  return parties;
}
