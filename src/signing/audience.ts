import { randomUUID } from 'node:crypto';
import { query } from '../store/query.js';
import type { Store } from '../store/store.js';

/** The `aud` of everything signed for this store. It is made at first use. */
export async function audienceOf(store: Store): Promise<string> {
  const find = query((db) => db.selectFrom('settings').select('value').where('name', '=', 'audience'));
  const [stored] = await store.all(find);
  if (stored) return stored.value;
  const row = { name: 'audience', value: `zonegate:${randomUUID()}` };
  await store.write([
    query((db) =>
      db
        .insertInto('settings')
        .values(row)
        .onConflict((taken) => taken.doNothing()),
    ),
  ]);
  return audienceOf(store);
}
