import { type Query, query } from './query.js';
import type { Store } from './store.js';

const NAME = 'copy_under_way';

/** A store that a copy has only half filled must not serve: it could hold a grant and lack the policy. */
export async function copyUnderWay(store: Store): Promise<boolean> {
  return (await store.all(query((db) => db.selectFrom('settings').select('name').where('name', '=', NAME)))).length > 0;
}

export function markCopy(isUnderWay: boolean): Query {
  return isUnderWay
    ? query((db) => db.insertInto('settings').values({ name: NAME, value: '' }))
    : query((db) => db.deleteFrom('settings').where('name', '=', NAME));
}
