import { select } from '../targets/tools/selectors.js';
import { isObject } from '../util/json.js';
import { limits } from '../util/limits.js';
import { type LabelledValue, plainKey, textsAmong } from './rows.js';

const NAME_FIELD =
  /^(?:(?:display|full|real|first|last|given|family|sur|nick|user|file|channel)?name|names|title|handle|label|alias)$/;
const NAME_HOLDER = /^(?:profile|names?)$/;

/** What the row of a trusted value is called. */
export function namesOfRow({ holder, key, field, text, destination: { kind } }: LabelledValue): string[] {
  // `product_name` names an `id:product`, but `manager_name` does not name a person.
  const space = plainKey(kind.replace('id:', ''));
  const isName = (name: string): boolean =>
    NAME_FIELD.test(name) || name === `${space}name` || name === `${space}title`;
  const displayed = kind === 'email' ? /^"?([^"<>@]+?)"?\s*<[^<>]+>$/.exec(text)?.[1] : undefined;
  const inFields = field.names
    ? field.names.flatMap((selector) => select(holder, selector))
    : [...namesIn(holder, isName, true), displayed];
  const names = textsAmong(inFields);
  return (names.length > 0 || field.names ? names : textsAmong([key])).filter(
    (name) => name.length <= limits.nameChars,
  );
}

function namesIn(holder: unknown, isName: (key: string) => boolean, looksInside: boolean): string[] {
  return [holder]
    .flat()
    .filter(isObject)
    .flatMap((object) => {
      const fields = Object.entries(object).map(([key, value]) => [plainKey(key), value] as const);
      const under = (fits: (key: string) => boolean): string[] =>
        textsAmong(fields.flatMap(([key, value]) => (fits(key) ? value : [])));
      const [first] = under((key) => /^(?:first|given)name$/.test(key));
      const [last] = under((key) => /^(?:last|family|sur)name$/.test(key));
      const names =
        first && last
          ? [`${first} ${last}`, ...under(isName).filter((name) => name !== first && name !== last)]
          : under(isName);
      const inner = looksInside ? fields.filter(([key]) => NAME_HOLDER.test(key)) : [];
      return [...names, ...inner.flatMap(([, value]) => namesIn(value, isName, false))];
    });
}
