import { isObject } from '../../util/json.js';

/** Dotted selectors, merged so that one walk of a value follows them all. */
export interface SelectorTree<Leaf> {
  leaf?: { selector: string; value: Leaf };
  children: Map<string, SelectorTree<Leaf>>;
}

const trees = new WeakMap<object, SelectorTree<unknown>>();

export function treeOf<Leaf>(selectors: Record<string, Leaf> = {}): SelectorTree<Leaf> {
  const cached = trees.get(selectors);
  if (cached) return cached as SelectorTree<Leaf>;
  const root: SelectorTree<Leaf> = { children: new Map() };
  for (const [selector, value] of Object.entries(selectors)) {
    let node = root;
    for (const step of selector.split('.').filter(Boolean)) {
      const child = node.children.get(step) ?? { children: new Map() };
      node.children.set(step, child);
      node = child;
    }
    node.leaf = { selector, value };
  }
  trees.set(selectors, root);
  return root;
}

/** The branches that go on through `key`, named ones before `*`. */
export function descend<Leaf>(branches: SelectorTree<Leaf>[], key: string): SelectorTree<Leaf>[] {
  const next: SelectorTree<Leaf>[] = [];
  for (const { children } of branches) {
    const named = key === '@keys' ? undefined : children.get(key);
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
  for (const step of selector.split('.').filter(Boolean)) {
    values = values
      .filter(isObject)
      .map((object) => {
        if (step === '@keys') return Object.keys(object);
        if (step === '*') return Object.values(object);
        return Object.hasOwn(object, step) ? object[step] : [];
      })
      .flat(16);
  }
  return values;
}
