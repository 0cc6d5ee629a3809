import { nameOf } from '../targets/names.js';
import type { EventParts, Stamp } from './intake.js';
import { keyOf } from './keys.js';
import { TIED } from './origin-names.js';
import { valuesByName } from './row-names.js';
import { namesOfRow } from './row-titles.js';
import type { LabelledValue } from './rows.js';
import { keysOfNames } from './words/name-keys.js';

/** The senders among `values` whose display name is that of a contact or a trusted row with another address, each with the label `tied`. */
export async function namesakesAmong(
  { store }: EventParts,
  event: Stamp,
  values: LabelledValue[],
): Promise<LabelledValue[]> {
  const named = values.flatMap((value) => {
    const { names } = value.destination.kind === 'email' ? namesOfRow(value) : { names: [] };
    return names.flatMap((name) => {
      const [wholeName] = keysOfNames([name], undefined, true);
      return wholeName ? [{ value, wholeName }] : [];
    });
  });
  if (named.length === 0) return [];

  const known = await valuesByName(
    store,
    event,
    ['email'],
    named.map(({ wholeName }) => wholeName),
    event.lineage.scopes,
  );
  return named
    .filter(
      ({ value, wholeName }) =>
        known.get(wholeName)?.includes(keyOf(event.agent, nameOf(value.destination)).long) === false,
    )
    .map(({ value }) => ({ ...value, origin: TIED }));
}
