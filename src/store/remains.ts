import { changeSetting, settingOf } from './settings.js';
import type { Store } from './store.js';

/** The first release did not overwrite what it deleted. A migration sets this for its stores. */
const HAS_REMAINS = 'has_remains';

/** Leaves no copy of deleted rows in a store's own files. */
export async function dropRemains(store: Store): Promise<void> {
  const isOld = (await settingOf(store, HAS_REMAINS)) !== undefined;
  await store.compact?.(isOld ? 'whole' : 'journal');
  if (isOld) await store.write(changeSetting(HAS_REMAINS));
}
