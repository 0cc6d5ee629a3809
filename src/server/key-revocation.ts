import type { RevokeOptions } from '../auth/keyring.js';
import { grantRevocationsBy } from '../grants/revocation.js';
import { DEPLOYMENT } from '../log/chain.js';
import { recordRevocationsBy } from '../memory/repair.js';
import { query } from '../store/query.js';
import type { App } from './app.js';

/** Ends a key, the keys that it enrolled, and all that any of them signed, in one commit. Gives the keys' ids. */
export async function revokeKey(app: App, id: string, options: RevokeOptions): Promise<string[]> {
  const { store, audit, keyring, providers, tokens } = app;
  let ids: string[] = [];
  await audit.recordTogether(async (include) => {
    await include(DEPLOYMENT, async (place) => {
      const { now } = place;
      const revocation = await keyring.revocationOf(id, options, now);
      ids = revocation.ids;
      const removal = options.keepSigned ? [] : await providers.removalBy(ids, now);
      return [
        ...revocation.changes,
        // A provider's removal signs everyone out.
        ...(removal.length > 0 ? removal : await tokens.signOuts(now, (key) => ids.includes(key))),
        ...(options.keepSigned ? [] : await grantRevocationsBy(store, ids, DEPLOYMENT, place)),
      ];
    });
    if (options.keepSigned) return;

    const agents = await store.all(
      query((db) =>
        db
          .selectFrom('grants')
          .select('agent')
          .where('issuer', 'in', ids)
          .where('agent', '<>', DEPLOYMENT)
          .union(db.selectFrom('record_links').select('agent').where('kind', '=', 'issuer').where('value', 'in', ids)),
      ),
    );
    for (const { agent } of agents) {
      await include(agent, async (place) => [
        ...(await grantRevocationsBy(store, ids, agent, place)),
        ...(await recordRevocationsBy(app, ids, agent, place)),
      ]);
    }
  });
  return ids;
}
