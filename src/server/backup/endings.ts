import { allKeys } from '../../auth/keyring.js';
import { answerRequests, latestRequestOf, latestRequests, PENDING_FOR, saveRequest } from '../../grants/requests.js';
import { revokeAbsent, revokeGrant, withdrawApproval } from '../../grants/revocation.js';
import { importEntries } from '../../memory/import.js';
import { revokeRecord } from '../../memory/repair.js';
import { describeRecord, LIVE_STATES, recordDetailOf, selectRecords } from '../../memory/rows.js';
import { listSuspensions } from '../../memory/suspensions.js';
import { AUTHORITY } from '../../schema/memory-record.js';
import { AUDIENCE } from '../../store/home-store.js';
import { openStore } from '../../store/open.js';
import { query } from '../../store/query.js';
import { settingOf } from '../../store/settings.js';
import type { Store } from '../../store/store.js';
import { Agents } from '../../util/agents.js';
import type { Home } from '../../util/home.js';
import { type App, openApp } from '../app.js';
import { eraseAgain } from '../erasure/again.js';
import { sessionTerms } from './session-terms.js';

/** Ends in the store `staged` whatever the home's store has revoked, spent, stopped or erased, so that none of it comes back. */
export async function carryOverEndings(home: Home, staged: string): Promise<void> {
  const present = await openStore(home.database);
  try {
    const restored = await openApp({ home: { ...home, database: staged } });
    try {
      // A record is taken in only while its key is live, so new keys come first and revoked ones last.
      for (const carry of [
        liveKeys,
        grants,
        rejections,
        tokens,
        providers,
        records,
        suspensions,
        revokedKeys,
        eraseAgain,
        sessionTerms,
      ])
        await carry(present, restored);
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
    await (spentThen.has(grant.id) ? revokeGrant(restored, grant.id, Agents.all) : revokeAbsent(restored, grant));
  }
}

async function rejections(present: Store, restored: App): Promise<void> {
  const recent = query((db) =>
    db
      .selectFrom('requests')
      .select('hash')
      .distinct()
      .where('rejected_at', '>', restored.clock() - PENDING_FOR),
  );
  const latest = await present.all(latestRequests({ hashes: (await present.all(recent)).map(({ hash }) => hash) }));
  for (const { hash, agent, decision, rejected_at } of latest.filter((request) => request.rejected_at)) {
    await restored.audit.record(agent, async (place) => {
      const reply = { status: 'rejected', answered: place.seq, approval: null, rejected_at } as const;
      const then = await latestRequestOf(restored.store, agent, hash);
      const writes = then
        ? answerRequests(hash, then.opened, reply)
        : [saveRequest({ ...reply, hash, agent, decision, opened: place.seq, repeats: 0 })];
      const record = { type: 'rejection', fields: { answers: decision, callHash: hash, by: 'restore' }, writes };
      return [record, ...(await withdrawApproval(restored.store, then, place))];
    });
  }
}

async function tokens(present: Store, restored: App): Promise<void> {
  const revoked = await present.all(
    query((db) => db.selectFrom('tokens').select('id').where('revoked_at', 'is not', null)),
  );
  const live = new Set((await restored.tokens.list()).flatMap(({ id, revokedAt }) => (revokedAt ? [] : id)));
  for (const { id } of revoked) if (live.has(id)) await restored.tokens.revoke(id);
}

async function records(present: Store, restored: App): Promise<void> {
  for (const row of await present.all(
    query((db) =>
      selectRecords(db).where(({ eb, and }) =>
        eb('state', '=', 'revoked').or(and({ state: 'replaced', authority: AUTHORITY.signed })),
      ),
    ),
  )) {
    const [then] = await restored.store.all(
      query((db) => db.selectFrom('records').select('state').where('id', '=', row.id)),
    );
    if (then && LIVE_STATES.includes(then.state)) await revokeRecord(restored, row.id, Agents.all);
    // Its signature could be posted again.
    if (!then && row.authority === AUTHORITY.signed) {
      await importEntries(restored, row.agent, [{ record: describeRecord(row, 0), jwt: recordDetailOf(row).jwt }]);
    }
  }
}

async function suspensions(present: Store, restored: App): Promise<void> {
  for (const stop of await listSuspensions(present, Agents.all)) await importEntries(restored, stop.agent, [{ stop }]);
}

async function providers(present: Store, restored: App): Promise<void> {
  const removed = query((db) => db.selectFrom('providers').selectAll().where('revoked_at', 'is not', null));
  for (const provider of await present.all(removed)) await restored.providers.takeOverRemoval(provider);
}

/** Keys that were enrolled since come along, or the restore of a backup from before a rotation would leave none. */
async function liveKeys(present: Store, restored: App): Promise<void> {
  if ((await settingOf(present, AUDIENCE)) !== restored.verifier.audience) return;
  for (const key of await present.all(allKeys)) if (key.revoked_at === null) await restored.keyring.takeOver(key);
}

async function revokedKeys(present: Store, restored: App): Promise<void> {
  for (const key of await present.all(allKeys)) if (key.revoked_at !== null) await restored.keyring.takeOver(key);
}
