import type { Query } from './query.js';
import { deleteBy, insertInto, selectBy } from './statements.js';
import type { Store } from './store.js';

const find = selectBy('settings', 'name');

const insert = insertInto('settings', ['name', 'value'], 'skip');

const remove = deleteBy('settings', 'name');

export async function settingOf(store: Store, name: string): Promise<string | undefined> {
  return (await store.all(find({ name })))[0]?.value;
}

/** A setting that is made once, by whichever process needs it first. */
export async function lastingSetting(store: Store, name: string, make: () => string): Promise<string> {
  const stored = await settingOf(store, name);
  if (stored !== undefined) return stored;
  await store.write([insert({ name, value: make() })]);
  await store.sync();
  return lastingSetting(store, name, make);
}

/** With no `value`, it removes the setting. */
export function changeSetting(name: string, value?: string): Query[] {
  return [remove({ name }), ...(value === undefined ? [] : [insert({ name, value })])];
}
