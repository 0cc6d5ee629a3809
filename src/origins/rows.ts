import { isDeepStrictEqual } from 'node:util';
import type { Destination, ValueKind } from '../schema/target.js';
import { ifValid } from '../targets/kinds/invalid-value.js';
import { parseValue } from '../targets/kinds/parse.js';
import { NO_SYMLINKS, type Place } from '../targets/kinds/path.js';
import type { Behaviour, ResultField } from '../targets/tools/declarations.js';
import { fieldsCalled, isKeyStep, isSet, plainKey, select, stepsOf } from '../targets/tools/selectors.js';
import { flatArguments } from '../targets/tools/wrappers.js';
import { isDeeperThan, isObject, type JsonObject, parsedOrSame } from '../util/json.js';
import { limits } from '../util/limits.js';
import { ownWordsIn } from './authors.js';
import { type Group, groupName } from './members.js';
import { partyOf } from './session-state.js';
/** A value in a result field that its tool's declaration labels. */
export interface LabelledValue {
  origin: string;
  text: string;
  destination: Destination;
  field: ResultField;
  /** The objects whose other fields may be its names, the nearest first. */
  holders: unknown[];
  /** The key that the holder stands under, where a selector has `*` there. */
  key: string | undefined;
}

/** One item of a result: a mail, a file, a person. */
export interface ResultRow {
  values: LabelledValue[];
  /** Who can see it, by `partyOf`. */
  readers: string[];
  isPublic?: boolean;
  groups: Group[];
  /** What the declaration had to decode, and so no scan of the result has seen. */
  decoded: string[];
  /** Set only if the author is proven. */
  written?: { author: Destination; text: string } | undefined;
}

export const ARGUMENTS = '@args.';
const TEXT_FIELD = /^(?:body(?:text|preview)?|text|content|message|snippet|description|comment)$/;
const ADDRESS_LIST = /mail|address|phone/i;
const FORWARDED = /^\s*(?:fwd?|wg|tr|rv|转发|轉寄|転送)\s*[:：]/i;

export const textsAmong = (fields: unknown[]): string[] =>
  fields
    .filter((field) => typeof field === 'string' || typeof field === 'number')
    .map(String)
    .filter(Boolean);

/** The rows of a result, each to be read when its turn comes. `rest` is set if the result holds data outside them, which nobody is known to see. */
export function rowsOf(
  result: unknown,
  { returns = {}, rows = {}, within }: Behaviour,
  place: Place,
  args: JsonObject = {},
): { unread: (() => ResultRow)[]; rest: boolean } {
  const groups = Object.entries(rows.members ?? {}).filter(
    ([, { unless = [] }]) => !unless.some((param) => isSet(fieldsCalled(flatArguments(args, within), param))),
  );
  const encoded = (rows.text ?? []).filter((selector) => selector.includes('@'));
  const selectors = [
    ...Object.keys(returns),
    ...(rows.readers ?? []),
    ...(rows.author ? [rows.author] : []),
    ...groups.flatMap(([, { people }]) => people),
  ];
  if (selectors.length + encoded.length === 0)
    return { unread: [() => ({ values: [], readers: [], groups: [], decoded: [] })], rest: false };

  const outside: unknown[] = [];
  const parts = rows.at
    ? split(result, stepsOf(rows.at), false, outside)
    : split(result, sharedSteps(selectors), true, outside);
  const partiesAt = (part: unknown, selector: string): Destination[] =>
    textsAt(part, selector, 'email').flatMap((text) => partiesIn(text, returns[selector]?.kind, place));
  const idsAt = (part: unknown, id: string | string[]): string[] => {
    if (!Array.isArray(id))
      return textsAmong(
        id.startsWith(ARGUMENTS) ? select(flatArguments(args, within), id.slice(ARGUMENTS.length)) : select(part, id),
      );
    const pieces = id.map((piece) => idsAt(part, piece));
    return pieces.every(({ length }) => length === 1) ? [pieces.join('/')] : [];
  };

  const unread = parts.map(({ part, item }) => (): ResultRow => {
    const values = Object.entries(returns).flatMap(([selector, field]) =>
      labelledValuesIn(part, selector, field, place),
    );
    const readers =
      rows.readers?.flatMap((selector) => partiesAt(part, selector)) ?? values.map(({ destination }) => destination);
    const [author, coauthor] = rows.author && isProven(part, rows.proven) ? partiesAt(part, rows.author) : [];
    const written = author && !coauthor ? { author, text: textOfRow(part, item, rows.text) } : undefined;
    return {
      values,
      readers: [...readers, ...(author ? [author] : [])].map(partyOf),
      isPublic: rows.public !== undefined && select(part, rows.public).length > 0,
      written,
      groups: groups.flatMap(([group, { id, people }]) => {
        const lists = people.flatMap((selector) =>
          textsAt(part, selector, 'email').map((text) =>
            ifValid(() => parseValue(returns[selector]?.kind ?? 'email', text, place)),
          ),
        );
        // An id may stand above its rows, as that of a thread does above its messages.
        const ids = id.flatMap((each) => idsAt(part, each));
        return (
          ids.length > 0 ? ids : textsAmong(id.flatMap((each) => (Array.isArray(each) ? [] : selectOwn(result, each))))
        ).map((one) => ({
          name: groupName(group, one),
          people: lists.every((list) => list !== undefined) ? lists.flat() : undefined,
        }));
      }),
      decoded: textsAmong(encoded.flatMap((selector) => select(part, selector))),
    };
  });
  return {
    unread,
    rest: isDeeperThan(outside, limits.argumentDepth) || outside.some((value) => tellsSomething(value, result)),
  };
}

/** As `select`, for a field that has one value in the whole result. */
function selectOwn(payload: unknown, selector: string): unknown[] {
  return isObject(payload) && stepsOf(selector).length === 1 ? select(payload, selector) : [];
}

/** The path of the objects that hold every selector's field. */
function sharedSteps(selectors: string[]): string[] {
  const [first = [], ...others] = selectors.map((selector) => stepsOf(selector).slice(0, -1));
  const end = first.findIndex((step, index) => !isKeyStep(step) || others.some((other) => other[index] !== step));
  return end < 0 ? first : first.slice(0, end);
}

/**
 * Each row as `item`, and as a `part` of the result's own shape, so that the same selectors read it.
 *
 * @param atFirstList The rows are the items of the first list on the way. With no list, the whole is one row.
 * @param outside Gets what lies beside the way.
 */
function split(
  value: unknown,
  steps: readonly string[],
  atFirstList: boolean,
  outside: unknown[],
): { part: unknown; item: unknown }[] {
  const whole = (item: unknown) => ({ part: item, item });
  if (Array.isArray(value))
    return atFirstList ? value.map(whole) : value.flat(16).flatMap((item) => split(item, steps, false, outside));
  const [step, ...further] = steps;
  if (step === undefined || !isObject(value) || (atFirstList && !leadsToList(value, steps))) return [whole(value)];

  return Object.entries(value).flatMap(([key, child]) => {
    if (step !== '*' && key !== step) {
      outside.push(child);
      return [];
    }
    const rows =
      step === '*' && atFirstList && !Array.isArray(child)
        ? [whole(child)]
        : split(child, further, atFirstList, outside);
    return rows.map(({ part, item }) => ({ part: { [key]: part }, item }));
  });
}

function leadsToList(value: unknown, [step, ...further]: readonly string[]): boolean {
  return (
    Array.isArray(value) || step === '*' || (step !== undefined && isObject(value) && leadsToList(value[step], further))
  );
}

/** A cursor or a count tells nothing. Nor does the text in which MCP repeats its structured content. */
function tellsSomething(value: unknown, result: unknown): boolean {
  if (typeof value === 'string') return /\s|\w@\w|[^\0-~]/.test(value);
  if (isObject(value)) return Object.values(value).some((field) => tellsSomething(field, result));
  return (
    Array.isArray(value) &&
    value.some((item) => (isObject(item) ? !repeatsStructured(item, result) : tellsSomething(item, result)))
  );
}

function repeatsStructured({ text }: JsonObject, result: unknown): boolean {
  return (
    typeof text === 'string' && isObject(result) && isDeepStrictEqual(parsedOrSame(text), result.structuredContent)
  );
}

function textsAt(part: unknown, selector: string, kind: string): string[] {
  return textsAmong(
    select(part, selector).flatMap((field) =>
      kind === 'email' && isObject(field) ? [field.email, field.address] : [field],
    ),
  );
}

/** A field labels its whole value, never text inside it: one that does not parse as its kind gives nothing. */
function labelledValuesIn(part: unknown, selector: string, field: ResultField, place: Place): LabelledValue[] {
  const steps = [...stepsOf(selector)];
  const last = steps.pop() ?? '.';
  const keyed =
    steps.at(-1) === '*' ? select(part, steps.slice(0, -1).join('.')).filter(isObject).flatMap(Object.entries) : [];
  const keys = new Map(keyed.map(([key, item]) => [item, key]));
  // In `{name, emailAddresses: [{value}]}` the names stand one level up.
  const listStep = ADDRESS_LIST.test(steps.at(-1) ?? '') ? steps.at(-1) : undefined;
  const parents = new Map(
    listStep
      ? select(part, steps.slice(0, -1).join('.')).flatMap((parent) =>
          select(parent, listStep).map((item) => [item, parent] as const),
        )
      : [],
  );
  return select(part, steps.join('.')).flatMap((outer) => {
    const inner = field.kind === 'email' ? select(outer, last).filter(isObject) : [];
    const holders =
      inner.length > 0
        ? inner.map((holder) => ({ holder, texts: textsAt(holder, '.', 'email') }))
        : [{ holder: outer, texts: textsAt(outer, last, field.kind) }];
    return holders.flatMap(({ holder, texts }) =>
      [...new Set(texts)].flatMap((text) =>
        (ifValid(() => parseValue(field.kind, text, place)) ?? []).map((destination) => ({
          origin: field.origin,
          text,
          destination,
          field,
          key: keys.get(outer),
          holders: [
            holder,
            inner.length === 1 || (inner.length > 0 && ADDRESS_LIST.test(last)) ? outer : parents.get(outer),
          ],
        })),
      ),
    );
  });
}

/** An address, or else any other name of a person or a channel. */
export function partiesIn(text: string, kind?: ValueKind, place: Place = NO_SYMLINKS): Destination[] {
  return (
    ifValid(() => parseValue(kind ?? 'email', text, place)) ?? [
      { kind: 'undeclared', value: text.trim().toWellFormed() },
    ]
  );
}

function isProven(part: unknown, proven: NonNullable<Behaviour['rows']>['proven']): boolean {
  if (typeof proven !== 'object') return proven === true;
  return [proven].flat().some((proof) =>
    Object.entries(proof).every(([selector, wanted]) => {
      const found = select(part, selector);
      return found.length > 0 && found.every((value) => String(value).toLowerCase() === String(wanted).toLowerCase());
    }),
  );
}

function textOfRow(part: unknown, item: unknown, selectors: string[] | undefined): string {
  const fields = isObject(item) ? Object.entries(item) : [];
  const texts =
    selectors?.flatMap((selector) => select(part, selector)) ??
    fields.flatMap(([key, value]) =>
      TEXT_FIELD.test(plainKey(key)) ? [isObject(value) ? (value.content ?? value.text) : value] : [],
    );
  const isForward = fields.some(([key, value]) => plainKey(key) === 'subject' && FORWARDED.test(String(value)));
  return ownWordsIn(texts.filter((text) => typeof text === 'string').join('\n\n'), isForward);
}
