import type { Destination } from '../schema/target.js';
import { ifValid } from '../targets/kinds/invalid-value.js';
import { parseValue } from '../targets/kinds/parse.js';
import type { Place } from '../targets/kinds/path.js';
import type { Behaviour } from '../targets/tools/declarations.js';
import { select } from '../targets/tools/selectors.js';
import { isObject } from '../util/json.js';

/** A value in a result field that its tool's declaration labels. */
export interface LabelledValue {
  origin: string;
  text: string;
  destination: Destination;
}

/** A field labels its whole value, never text inside it: one that does not parse as its kind gives nothing. */
export function labelledValuesIn(result: unknown, { returns = {} }: Behaviour, place: Place): LabelledValue[] {
  return Object.entries(returns).flatMap(([selector, { kind, origin }]) => {
    const fields = select(result, selector).flatMap((field) =>
      kind === 'email' && isObject(field) ? [field.email, field.address] : [field],
    );
    const texts = fields.filter((field) => typeof field === 'string' || typeof field === 'number').map(String);
    return [...new Set(texts)].filter(Boolean).flatMap((text) => {
      const destinations = ifValid(() => parseValue(kind, text, place)) ?? [];
      return destinations.map((destination) => ({ origin, text, destination }));
    });
  });
}
