import { type Query, statement } from './query.js';
import type { Store } from './store.js';
import type { Tables } from './tables.js';

type Setting = Tables['settings'];

const find = statement((db, p: { name: string }) =>
  db.selectFrom('settings').select('value').where('name', '=', p.name),
);

const insert = statement((db, { name, value }: Setting) =>
  db
    .insertInto('settings')
    .values({ name, value })
    .onConflict((taken) => taken.doNothing()),
);

const remove = statement((db, p: { name: string }) => db.deleteFrom('settings').where('name', '=', p.name));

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
