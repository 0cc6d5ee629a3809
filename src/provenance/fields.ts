import { isObject } from '../json.js';
import { parseValue } from '../targets/parse.js';
import type { Place } from '../targets/path.js';
import { type Destination, ifValid } from '../targets/target.js';
import type { Behaviour } from '../tools/declarations.js';
import { select } from '../tools/selectors.js';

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
