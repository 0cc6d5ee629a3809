import type { InputTarget } from '../schema/policy-input.js';
import { type Query, statement } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import type { JsonObject } from '../util/json.js';
import type { Seal } from '../util/seal.js';

/** A call with its secrets. It is kept only while the call waits, so that its approver can see all of it. */
export interface WholeCall {
  args: JsonObject;
  targets: InputTarget[];
}

const save = statement((db, { hash, sealed, at }: Tables['sealed_calls']) =>
  db
    .insertInto('sealed_calls')
    .values({ hash, sealed, at })
    .onConflict((taken) => taken.column('hash').doUpdateSet({ sealed, at })),
);

const find = statement((db, p: { hash: string }) =>
  db.selectFrom('sealed_calls').select('sealed').where('hash', '=', p.hash),
);

export const dropSealed = statement((db, p: { hash: string }) =>
  db.deleteFrom('sealed_calls').where('hash', '=', p.hash),
);

export function saveSealed(seal: Seal, hash: string, call: WholeCall, at: number): Query {
  return save({ hash, sealed: seal.close(JSON.stringify(call)), at });
}

export async function findSealed(store: Store, seal: Seal, hash: string): Promise<WholeCall | undefined> {
  const [row] = await store.all(find({ hash }));
  return row && JSON.parse(seal.open(row.sealed));
}
