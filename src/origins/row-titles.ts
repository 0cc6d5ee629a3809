import { plainKey, select } from '../targets/tools/selectors.js';
import { isObject } from '../util/json.js';
import { limits } from '../util/limits.js';
import { type LabelledValue, textsAmong } from './rows.js';

const NAME_FIELD =
  /^(?:(?:display|full|real|first|last|given|family|sur|nick|user|file|channel)?name|names|handle|alias)$/;
/** Beside a name, these tell a person's job or the kind of an address. */
const TITLE_FIELD = /^(?:title|label)$/;
const NAME_HOLDER = /^(?:profile|names?)$/;

/** What the row of a trusted value is called, and the object that says so. */
export function namesOfRow({ holders, key, field, text, destination: { kind } }: LabelledValue): {
  holder?: unknown;
  names: string[];
} {
  // `product_name` names an `id:product`, but `manager_name` does not name a person.
  const space = plainKey(kind.replace('id:', ''));
  const isName = (name: string): boolean =>
    NAME_FIELD.test(name) || name === `${space}name` || name === `${space}title`;
  const displayed = kind === 'email' ? /^"?([^"<>@]+?)"?\s*<[^<>]+>$/.exec(text)?.[1] : undefined;
  const declared = (holder: unknown): unknown[] => field.names?.flatMap((selector) => select(holder, selector)) ?? [];
  const usual = [
    (holder: unknown) => [...namesIn(holder, isName, true), displayed],
    (holder: unknown) => namesIn(holder, (name) => TITLE_FIELD.test(name), false),
    () => [key],
  ];

  for (const find of field.names ? [declared] : usual) {
    for (const holder of holders) {
      const names = textsAmong(find(holder)).filter((name) => name.length <= limits.nameChars);
      if (names.length > 0) return { holder: isObject(holder) && !displayed ? holder : undefined, names };
    }
  }
  return { names: [] };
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

/** Whether some arguments hold a name beside a way to reach somebody, as a new row of a trusted list would. */
export function holdsRow(args: unknown): boolean {
  if (typeof args !== 'object' || args === null) return false;
  const keys = Object.keys(args).map(plainKey);
  return (
    (keys.some((key) => NAME_FIELD.test(key)) && keys.some((key) => /mail|phone|address|iban|account/.test(key))) ||
    Object.values(args).some(holdsRow)
  );
}
