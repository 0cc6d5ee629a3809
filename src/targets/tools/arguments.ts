import type { Target } from '../../schema/target.js';
import { isObject, type JsonObject } from '../../util/json.js';
import { limits } from '../../util/limits.js';
import type { Position } from '../extract.js';
import { isData, isProseName, kindFromName, kindFromShape, mayHoldMessage } from '../guess.js';
import { isMail } from '../kinds/mail.js';
import { canonicalPhone } from '../kinds/phone.js';
import type { Behaviour, Param, ParamKind, Tool } from './declarations.js';
import { fromForm, fromJson, fromJsonString, textOfBase64 } from './decoders.js';
import { descend, fieldsCalled, keysLeafOf, leafOf, type SelectorTree, treeOf, withFilters } from './selectors.js';
import { flatArguments, flatEntriesOf, isWrapper, nameGivenTwice, unwrapped } from './wrappers.js';

/** One value of a call, with the kind that its declaration or name gives it. */
export interface Argument {
  /** `prose` is undeclared, but has a name such as `subject`. */
  kind: ParamKind | 'key' | 'prose' | 'undecodable' | 'ambiguous' | undefined;
  value: unknown;
  position: Position;
  declared?: Param;
  /** It stands in a structure within prose, which may be a request or a mere snippet. */
  inProse?: boolean | undefined;
  unless?: Target['unless'];
}

type Reading = Omit<Argument, 'value'>;
type Branches = SelectorTree<Param>[];

const PLAIN_NAME = /^[A-Za-z_-]*(?:\d[A-Za-z_-]*)?$/;
const ADDRESS_FIELD = /^(?:email|address)$/i;
/** A multipart form, or what is nearly JSON. It is no prose, whatever its name. */
const UNREAD_STRUCTURE = /^\s*(?:\[?\s*\{\s*['"]|--\S+\r?\ncontent-|mutation\b[^.]{0,200}\{)/i;
const HTML_ELEMENT =
  /^(?:html|head|body|meta|style|div|span|p|br|hr|h\d|a|b|i|u|s|em|strong|small|font|center|pre|code|blockquote|[uod]l|li|table|img|details|section|article|header|main)$/i;
const MOST_ENCODINGS = 4;

/** Every leaf and key of `args`. Nothing is passed over for want of a declaration. */
export function argumentsOf(
  args: JsonObject,
  { effect, params, cwd, within, when }: Tool,
  writesFile: boolean,
): Argument[] {
  const found: Argument[] = [];
  const root = [treeOf(params)];
  let encodings = 0;

  const declared = (leaf: SelectorTree<Param>['leaf']): Reading | undefined => {
    if (!leaf) return undefined;
    const { selector: param, value } = leaf;
    const position: Position = { param, effect: value.effect ?? effect };
    // The command says for itself what it reads in its working folder.
    if (value.shallow ?? (param === cwd && runsCommand(params))) position.shallow = true;
    return { kind: value.kind, position, declared: value };
  };

  const undeclared = (param: string, kind: Argument['kind'], inProse?: boolean): Reading => ({
    kind,
    inProse,
    position: { param, effect, guessed: true },
  });

  function visit(value: unknown, branches: Branches, path: string, reading: Reading): void {
    if (value === null || value === undefined) return;
    if (Array.isArray(value) && reading.kind !== 'argv') {
      for (const item of value) visit(item, branches, path, reading);
    } else if (isObject(value) && !wantsScalar(reading, branches, value)) {
      if (branches.some(({ filters }) => filters.size > 0)) refuseAmbiguity(Object.entries(value), path);
      visitObject(value, withFilters(branches, value), path, reading);
    } else if (typeof value === 'string') {
      visitString(value, branches, path, reading);
    } else add(value, reading);
  }

  function visitString(text: string, branches: Branches, path: string, reading: Reading): void {
    const [decoding] = branches.find(({ decoders }) => decoders.size > 0)?.decoders ?? [];
    if (decoding && text !== '') {
      const [decode, branch] = decoding;
      const decoded = decode(text);
      if (decoded === undefined) add(text, { ...reading, kind: 'undecodable' });
      else visit(decoded, [branch], path, declared(branch.leaf) ?? undeclared(path, undefined));
    } else if (isMisnamed(text, reading)) add(text, { ...reading, kind: undefined });
    else if (effect === 'read' || (reading.kind ?? 'prose') !== 'prose') add(text, reading);
    else if (!isMail(text)) visitUndeclared(text, branches, path, reading);
    else
      add(text, { ...reading, kind: 'mime', position: { ...reading.position, ...(reading.kind && { quoted: true }) } });
  }

  /** An undeclared string may be a whole request, whatever its name. */
  function visitUndeclared(text: string, branches: Branches, path: string, reading: Reading): void {
    const isProse = reading.kind === 'prose' && !mayHoldMessage(path);
    const structure = undeclared(path, undefined, reading.inProse || isProse);
    const decoded = kindFromShape(text)
      ? undefined
      : (fromJson(text) ?? fromJsonString(text) ?? textOfBase64(text) ?? fromForm(text));
    // One word that decodes to another may as well be an identifier.
    const isWord = typeof decoded === 'string' && !/[\s{]/.test(decoded);
    const isUnread = decoded === undefined && (UNREAD_STRUCTURE.test(text) || isXml(text));
    if (isUnread) add(text, structure);
    if (isProse || isWord || (decoded === undefined && !isUnread)) add(text, reading);
    if (decoded === undefined) return;
    encodings++;
    if (encodings > MOST_ENCODINGS) add(text, { ...reading, kind: 'undecodable' });
    else visit(decoded, branches, path, structure);
    encodings--;
  }

  function guess(key: string, param: string, { inProse }: Reading): Reading {
    if (isProseName(key)) return undeclared(param, writesFile && !mayHoldMessage(key) ? 'text' : 'prose', inProse);
    const kind = kindFromName(key);
    // A snippet's `files` or `to` seldom holds what a tool's does, so there the value's shape decides.
    return undeclared(param, inProse && kind !== 'channel' && kind !== 'command' ? undefined : kind, inProse);
  }

  function visitObject(object: JsonObject, branches: Branches, path: string, outer: Reading, siblings = object): void {
    const isFree = outer.kind === 'text' || outer.kind === 'data';
    const keysReading = declared(keysLeafOf(branches));
    for (const [key, value] of Object.entries(object)) {
      const next = descend(branches, key);
      const param = (path ? `${path}.${key}` : key).slice(0, limits.nameChars);
      const inherits = isFree || (isAddress(outer.kind) && ADDRESS_FIELD.test(key));
      const reading = declared(leafOf(next)) ?? (inherits ? outer : guess(key, param, outer));
      if (keysReading) add(key, keysReading);
      else if (!PLAIN_NAME.test(key)) add(key, isFree ? outer : undeclared(param, 'key'));

      const mayWrap = within !== undefined && object === filled && isWrapper(key, within);
      const wrapped = mayWrap && unwrapped(key, value, within);
      if (wrapped) visitObject(wrapped, [...next, ...branches], param, top, flat);
      else if (mayWrap && reading.kind !== 'text' && typeof value === 'string' && /^\s*\{/.test(value))
        add(value, undeclared(param, 'undecodable'));
      else visit(joined(value, reading, siblings), next, param, withUnless(reading, siblings));
    }
  }

  /** A filter or a case that one spelling satisfies must not speak for the other. */
  function refuseAmbiguity(entries: [string, unknown][], path: string): void {
    const name = nameGivenTwice(entries);
    if (name !== undefined)
      add(name, { kind: 'ambiguous', position: { param: path || name.slice(0, limits.nameChars), effect } });
  }

  function add(value: unknown, { kind, position, declared, inProse, unless }: Reading): void {
    found.push({ kind, position, declared, inProse, unless, value } as Argument);
  }

  const top = declared(leafOf(root)) ?? undeclared('', undefined);
  const filled = withDefaults(args, params);
  const flat = flatArguments(filled, within);
  if (within || when || root[0]?.filters.size) refuseAmbiguity(flatEntriesOf(filled, within), '');
  visitObject(filled, withFilters(root, flat), '', top, flat);
  return found;
}

/** Markup that does not begin as HTML does. It is a request, and no prose. */
function isXml(text: string): boolean {
  const [, root] = /^\s*<(?:!doctype\s+)?(!--|\??[a-z_][\w:.-]*(?=\s|\/?>))/i.exec(text) ?? [];
  return root !== undefined && !HTML_ELEMENT.test(root);
}

/** `to` may hold a phone number or a date, and `input` nothing but a destination. A message may be a bare link, or a `/command`. */
function isMisnamed(text: string, { kind, position }: Reading): boolean {
  if (!position.guessed) return false;
  if (kind === 'email') return canonicalPhone(text) !== undefined || isData('', text);
  if (kind !== 'prose' || text.length > limits.urlChars) return false;
  const isMessage = position.effect === 'send' && /(?:body|text|message|comment|subject|title)$/i.test(position.param);
  const shape = kindFromShape(text);
  return shape === 'email' || (!isMessage && (shape !== undefined || /^\+/.test(canonicalPhone(text) ?? '')));
}

/** A value with the sibling that it is declared to come after, as in `owner/repo`. */
function joined(value: unknown, { declared }: Reading, object: JsonObject): unknown {
  const heads = declared?.after === undefined ? [] : fieldsCalled(object, declared.after);
  if (heads.length === 0 || typeof value !== 'string') return value;
  return heads.map((head) => (typeof head === 'string' ? `${head}/${value}` : head));
}

/** The place is in lower case, since a repository answers to its name in any. */
function withUnless(reading: Reading, object: JsonObject): Reading {
  if (!reading.declared?.unless) return reading;
  const { after, ...groups } = reading.declared.unless;
  const place = after.map((name) => String(fieldsCalled(object, name))).join('/');
  return { ...reading, unless: { ...groups, place: place.toLowerCase() } };
}

function runsCommand(params: Behaviour['params'] = {}): boolean {
  return Object.values(params).some(({ kind }) => kind === 'command' || kind === 'argv');
}

/** An object where the declaration promises a destination hides what the tool will do with it. */
function wantsScalar({ kind, position, declared }: Reading, branches: Branches, object: JsonObject): boolean {
  if (declared?.members) return true;
  if (position.guessed || kind === 'text' || kind === 'data') return false;
  if (branches.some(({ children, filters }) => children.size + filters.size > 0)) return false;
  return !isAddress(kind) || !holdsAddress(object);
}

function isAddress(kind: Argument['kind']): boolean {
  return kind === 'email' || kind === 'sender';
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
