import { stateOf } from '../../origins/session-state.js';
import { savePlace, saveState, sessionsAmong } from '../../origins/sessions.js';
import type { Store } from '../../store/store.js';
import { rowsWhere } from '../../store/sweep.js';
import type { App } from '../app.js';

/** Hosts may have said only once what narrows a session, so all of it stays as it is now. */
export async function sessionTerms(present: Store, { store }: App): Promise<void> {
  for await (const rows of rowsWhere(present, 'sessions', ['agent', 'name'], () => true)) {
    const earlier = await store.read(rows.map(({ agent, name }) => sessionsAmong({ agent, names: [name] })));
    const writes = rows.flatMap((row, at) => {
      const [then] = earlier[at] ?? [];
      const { roles, limits, facts, hasChildren } = stateOf(row);
      const state = Object.assign(stateOf(then), { roles, limits, facts, hasChildren });
      return [saveState({ agent: row.agent, session: row.name }, then, state), savePlace(row)];
    });
    await store.write(writes);
  }
}
