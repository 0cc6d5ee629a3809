import { LRUCache } from 'lru-cache';
import { isObject, type JsonObject } from '../../util/json.js';
import { entryOf } from '../../util/maps.js';
import { DECODERS, type Decoder } from './decoders.js';

/** Dotted selectors, merged so that one walk of a value follows them all. */
export interface SelectorTree<Leaf> {
  leaf?: { selector: string; value: Leaf };
  /** By `plainKey`, and by each key as it is written. */
  children: Map<string, SelectorTree<Leaf>>;
  /** By the step as it is written. */
  filters: Map<string, SelectorTree<Leaf>>;
  decoders: Map<Decoder, SelectorTree<Leaf>>;
}

const FILTER = /^\[([^\]=]+?)(!?)=([^\]]*)\]$/;
const STEP = /\[[^\]=]+=[^\]]*\]|(?:\\\.|[^.[]|\[(?![^\]=]+=[^\]]*\]))+/g;

const trees = new WeakMap<object, SelectorTree<unknown>>();
const steps = new LRUCache<string, string[]>({ max: 5000 });

/** A key without its case and separators, since tools spell one name as `threadId` and as `thread_id`. */
export function plainKey(key: string): string {
  return key.toLowerCase().replace(/[-_ ]/g, '');
}

/** Keys, filters and decoders. Joined with dots they make the same selector. */
export function stepsOf(selector: string): readonly string[] {
  return entryOf<string, string[]>(steps, selector, () => selector.match(STEP) ?? []);
}

export function isKeyStep(step: string): boolean {
  return !FILTER.test(step) && !DECODERS.has(step);
}

export function treeOf<Leaf>(selectors: Record<string, Leaf> = {}): SelectorTree<Leaf> {
  return entryOf(trees, selectors, () => {
    const empty = (): SelectorTree<Leaf> => ({ children: new Map(), filters: new Map(), decoders: new Map() });
    const root = empty();
    const keyed: [SelectorTree<Leaf>, string][] = [];
    for (const [selector, value] of Object.entries(selectors)) {
      let node = root;
      for (const step of stepsOf(selector)) {
        const decoder = DECODERS.get(step);
        if (isKeyStep(step)) keyed.push([node, keyOf(step)]);
        node = decoder
          ? entryOf(node.decoders, decoder, empty)
          : entryOf(FILTER.test(step) ? node.filters : node.children, keyOf(step), empty);
      }
      node.leaf = { selector: stepsOf(selector).filter(isKeyStep).join('.') || '.', value };
    }
    for (const [{ children }, key] of keyed) entryOf(children, plainKey(key), () => children.get(key) ?? empty());
    return root;
  }) as SelectorTree<Leaf>;
}

/** `branches`, after those of their filters that `object` passes. */
export function withFilters<Leaf>(branches: SelectorTree<Leaf>[], object: JsonObject): SelectorTree<Leaf>[] {
  if (branches.every(({ filters }) => filters.size === 0)) return branches;
  const passed = branches.flatMap(({ filters }) =>
    [...filters].flatMap(([filter, branch]) => (passes(object, filter) ? [branch] : [])),
  );
  return [...withFilters(passed, object), ...branches];
}

/** The branches that go on through `key`, named ones before `*`. */
export function descend<Leaf>(branches: SelectorTree<Leaf>[], key: string): SelectorTree<Leaf>[] {
  const next: SelectorTree<Leaf>[] = [];
  for (const { children } of branches) {
    const named = key === '@keys' ? undefined : (children.get(key) ?? children.get(plainKey(key)));
    const any = children.get('*');
    if (named) next.push(named);
    if (any) next.push(any);
  }
  return next;
}

export function leafOf<Leaf>(branches: SelectorTree<Leaf>[]): SelectorTree<Leaf>['leaf'] {
  return branches.find((branch) => branch.leaf)?.leaf;
}

export function keysLeafOf<Leaf>(branches: SelectorTree<Leaf>[]): SelectorTree<Leaf>['leaf'] {
  return leafOf(branches.flatMap(({ children }) => children.get('@keys') ?? []));
}

/** The values that one selector picks. Arrays are transparent. */
export function select(root: unknown, selector: string): unknown[] {
  let values = [root].flat(16);
  for (const step of stepsOf(selector))
    values = step === '@first' ? values.slice(0, 1) : values.map((value) => follow(value, step) ?? []).flat(16);
  return values;
}

function follow(value: unknown, step: string): unknown {
  if (typeof value === 'string') return DECODERS.get(step)?.(value);
  if (!isObject(value)) return undefined;
  if (step === '@keys') return Object.keys(value);
  if (step === '*') return Object.values(value);
  if (step.startsWith('[') && FILTER.test(step)) return passes(value, step) ? value : undefined;
  return Object.hasOwn(value, keyOf(step)) ? [value[keyOf(step)]] : undefined;
}

function keyOf(step: string): string {
  return FILTER.test(step) ? step : step.replaceAll('\\.', '.');
}

/** The fields of `object` that are called `name` in any spelling. */
export function fieldsCalled(object: JsonObject, name: string): unknown[] {
  const wanted = plainKey(name);
  return Object.keys(object).flatMap((key) => (plainKey(key) === wanted ? [object[key]] : []));
}

export function isSet(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(isSet);
  return typeof value === 'string' ? value.trim() !== '' : value !== undefined && value !== null && value !== false;
}

function fitsChoice(text: string, choice: string): boolean {
  if (!choice.endsWith('*')) return text === choice;
  return choice.startsWith('*') ? text.includes(choice.slice(1, -1)) : text.startsWith(choice.slice(0, -1));
}

function passes(object: JsonObject, filter: string): boolean {
  const [, path = '', not, choices = ''] = FILTER.exec(filter) ?? [];
  const isChoice = (text: string): boolean =>
    choices
      .toLowerCase()
      .split('|')
      .some((choice) => fitsChoice(text, choice));
  const fits = (value: unknown): boolean =>
    choices === '*' ? isSet(value) : typeof value !== 'object' && isChoice(String(value).trim().toLowerCase());
  // A tool may heed `replyAll` for `reply_all`, or ignore it. So another spelling counts only as a sign that a switch is on.
  const isOn = !not && choices === '*' && isSet(fieldsCalled(object, path));
  return isOn || select(object, path).some(fits) === !not;
}
