import { isObject, type JsonObject } from '../../util/json.js';
import { limits } from '../../util/limits.js';
import type { Position } from '../extract.js';
import { kindFromName } from '../guess.js';
import type { Behaviour, Param, ParamKind } from './declarations.js';
import { descend, keysLeafOf, leafOf, type SelectorTree, treeOf } from './selectors.js';

/** One value of a call, with the kind that its declaration or name gives it. */
export interface Argument {
  kind: ParamKind | 'key' | undefined;
  value: unknown;
  position: Position;
}

type Reading = Omit<Argument, 'value'>;

const PLAIN_NAME = /^[\w-]*$/;
const ADDRESS_FIELD = /^(?:email|address)$/i;

/** Every leaf and key of `args`. Nothing is passed over for want of a declaration. */
export function argumentsOf(args: JsonObject, { effect, params, cwd }: Behaviour): Argument[] {
  const found: Argument[] = [];

  const declared = (leaf: SelectorTree<Param>['leaf']): Reading | undefined => {
    if (!leaf) return undefined;
    const { selector: param, value } = leaf;
    const position: Position = { param, effect: value.effect ?? effect };
    // The command says for itself what it reads in its working folder.
    if (value.shallow ?? (param === cwd && runsCommand(params))) position.shallow = true;
    return { kind: value.kind, position };
  };

  const undeclared = (param: string, kind: Argument['kind']): Reading => ({
    kind,
    position: { param, effect, guessed: true },
  });

  function visit(value: unknown, branches: SelectorTree<Param>[], path: string, reading: Reading): void {
    if (value === null || value === undefined) return;
    if (Array.isArray(value) && reading.kind !== 'argv') {
      for (const item of value) visit(item, branches, path, reading);
    } else if (isObject(value) && !wantsScalar(reading, branches, value)) {
      visitObject(value, branches, path, reading);
    } else {
      found.push({ kind: reading.kind, position: reading.position, value });
    }
  }

  function visitObject(object: JsonObject, branches: SelectorTree<Param>[], path: string, outer: Reading): void {
    const isFree = outer.kind === 'text' || outer.kind === 'data';
    const keysReading = declared(keysLeafOf(branches));
    for (const [key, value] of Object.entries(object)) {
      const next = descend(branches, key);
      const param = (path ? `${path}.${key}` : key).slice(0, limits.nameChars);
      const inherits = isFree || (outer.kind === 'email' && ADDRESS_FIELD.test(key));
      const reading = declared(leafOf(next)) ?? (inherits ? outer : undeclared(param, kindFromName(key)));
      if (keysReading) found.push({ ...keysReading, value: key });
      else if (!PLAIN_NAME.test(key)) found.push({ ...(isFree ? outer : undeclared(param, 'key')), value: key });
      visit(value, next, param, reading);
    }
  }

  const root = [treeOf(params)];
  visitObject(withDefaults(args, params), root, '', declared(leafOf(root)) ?? undeclared('', undefined));
  return found;
}

function runsCommand(params: Behaviour['params'] = {}): boolean {
  return Object.values(params).some(({ kind }) => kind === 'command' || kind === 'argv');
}

/** An object where the declaration promises a destination hides what the tool will do with it. */
function wantsScalar({ kind, position }: Reading, branches: SelectorTree<Param>[], object: JsonObject): boolean {
  if (position.guessed || kind === 'text' || kind === 'data') return false;
  if (branches.some(({ children }) => children.size > 0)) return false;
  return kind !== 'email' || !holdsAddress(object);
}

function holdsAddress(object: JsonObject): boolean {
  return Object.entries(object).some(
    ([key, value]) => ADDRESS_FIELD.test(key) || (isObject(value) && holdsAddress(value)),
  );
}

function withDefaults(args: JsonObject, params: Behaviour['params'] = {}): JsonObject {
  let filled = args;
  for (const [name, param] of Object.entries(params)) {
    if (param.default !== undefined && !args[name]) filled = { ...filled, [name]: param.default };
  }
  return filled;
}
