import { importEntries } from '../../memory/import.js';
import { revokeRecord } from '../../memory/repair.js';
import { describeRecord, recordDetailOf, selectRecords } from '../../memory/rows.js';
import { listSuspensions } from '../../memory/suspensions.js';
import { AUTHORITY } from '../../schema/memory-record.js';
import { openStore } from '../../store/open.js';
import { query } from '../../store/query.js';
import type { Store } from '../../store/store.js';
import type { Home } from '../../util/home.js';
import { type App, openApp } from '../app.js';

/** Ends in the store `staged` whatever the home's store has revoked, spent or stopped, so that none of it comes back. */
export async function carryOverEndings(home: Home, staged: string): Promise<void> {
  const present = await openStore(home.database);
  try {
    const restored = await openApp({ home: { ...home, database: staged } });
    try {
      // Keys come last, since a record is taken in only while its key is live.
      for (const carry of [grants, tokens, records, suspensions, keys]) await carry(present, restored);
    } finally {
      await restored.close();
    }
  } finally {
    await present.close();
  }
}

async function grants(present: Store, restored: App): Promise<void> {
  const all = query((db) => db.selectFrom('grants').selectAll());
  const spentThen = new Map((await restored.store.all(all)).map(({ id, spent }) => [id, spent]));
  for (const grant of await present.all(all)) {
    if (grant.revoked_at === null && grant.spent <= (spentThen.get(grant.id) ?? 0)) continue;
    await (spentThen.has(grant.id) ? restored.grants.revoke(grant.id) : restored.grants.revokeAbsent(grant));
  }
}

async function tokens(present: Store, restored: App): Promise<void> {
  const revoked = await present.all(
    query((db) => db.selectFrom('tokens').select('id').where('revoked_at', 'is not', null)),
  );
  const known = new Set((await restored.tokens.list()).map(({ id }) => id));
  for (const { id } of revoked) if (known.has(id)) await restored.tokens.revoke(id);
}

async function records(present: Store, restored: App): Promise<void> {
  for (const row of await present.all(query((db) => selectRecords(db).where('state', '=', 'revoked')))) {
    const [then] = await restored.store.all(
      query((db) => db.selectFrom('records').select('state').where('id', '=', row.id)),
    );
    if (then && then.state !== 'revoked') await revokeRecord(restored, row.id);
    // Its signature could be posted again.
    if (!then && row.authority === AUTHORITY.signed) {
      await importEntries(restored, row.agent, [{ record: describeRecord(row, 0), jwt: recordDetailOf(row).jwt }]);
    }
  }
}

async function suspensions(present: Store, restored: App): Promise<void> {
  for (const stop of await listSuspensions(present)) await importEntries(restored, stop.agent, [{ stop }]);
}

async function keys(present: Store, restored: App): Promise<void> {
  const revoked = await present.all(
    query((db) => db.selectFrom('keys').selectAll().where('revoked_at', 'is not', null)),
  );
  for (const key of revoked) await restored.keyring.revokeAsIn(key);
}
