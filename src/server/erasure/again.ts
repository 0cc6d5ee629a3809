import { sql } from 'kysely';
import { partyDigest } from '../../memory/erased.js';
import { query, rawQuery } from '../../store/query.js';
import type { Store } from '../../store/store.js';
import type { Tables } from '../../store/tables.js';
import { Agents } from '../../util/agents.js';
import { valueOfKey } from '../../util/domain-first.js';
import type { App } from '../app.js';
import { erase, noteErasure } from './erase.js';

/** Erases in a restored store whoever has been erased in the `present` one. Only digests tell who that was. */
export async function eraseAgain(present: Store, restored: App): Promise<void> {
  const all = query((db) => db.selectFrom('erasures').selectAll());
  const keyOf = ({ digest, agents, at }: Tables['erasures']): string => `${digest} ${agents} ${at}`;
  const done = new Set((await restored.store.all(all)).map(keyOf));
  const erasures = (await present.all(all)).filter((erasure) => !done.has(keyOf(erasure)));
  if (erasures.length === 0) return;

  await restored.auditIndex.catchUp(Agents.all);
  const known = await restored.store.all(
    rawQuery(sql<{ kind: 'subject' | 'address'; name: string }>`
      select 'subject' as kind, subject as name from sessions
      union select 'subject', subject from records
      union select 'address', lower(subject) from sessions where subject like '%@%'
      union select 'address', value from sightings where value like '%@%'
      union select 'address', value from record_links where value like '%@%'
      union select 'address', term from audit_terms where term like '%@%'`),
  );
  const parties = new Map(
    known.map(({ kind, name: stored }) => {
      const name = kind === 'address' ? valueOfKey(stored) : stored;
      return [partyDigest(kind, name), { [kind]: name }];
    }),
  );
  for (const erasure of erasures) {
    const party = parties.get(erasure.digest);
    if (party) await erase(restored, party, Agents.matching(JSON.parse(erasure.agents)));
    await restored.store.write([noteErasure(erasure)]);
  }
}
