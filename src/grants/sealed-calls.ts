import type { InputTarget } from '../schema/policy-input.js';
import type { Query } from '../store/query.js';
import { deleteBy, insertInto, selectBy } from '../store/statements.js';
import type { Store } from '../store/store.js';
import type { JsonObject } from '../util/json.js';
import type { Seal } from '../util/seal.js';

/** A call with its secrets. It is kept only while the call waits, so that its approver can see all of it. */
export interface WholeCall {
  args: JsonObject;
  targets: InputTarget[];
}

const save = insertInto('sealed_calls', ['hash', 'sealed', 'at'], ['hash']);

const find = selectBy('sealed_calls', 'hash');

export const dropSealed = deleteBy('sealed_calls', 'hash');

export function saveSealed(seal: Seal, hash: string, call: WholeCall, at: number): Query {
  return save({ hash, sealed: seal.close(JSON.stringify(call)), at });
}

export async function findSealed(store: Store, seal: Seal, hash: string): Promise<WholeCall | undefined> {
  const [row] = await store.all(find({ hash }));
  return row && JSON.parse(seal.open(row.sealed));
}
