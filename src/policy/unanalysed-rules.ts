import { isObject } from '../util/json.js';
import { entryOf } from '../util/maps.js';
import { keysAlong } from './argument-paths.js';
import {
  type ArgumentPath,
  CALLER,
  type Need,
  type NeedyRule,
  numbersAround,
  UNLIKELY,
  UNLIKELY_KEY,
} from './argument-uses.js';

/** A rule that the Wasm cannot evaluate alone. */
export interface UnanalysedRule extends NeedyRule {
  constants: unknown[];
  mayPick(tool: string): boolean;
  mayHaveGiven(refusal: unknown): boolean;
}

/** One mention of an argument, with the text around it on its line. */
interface Use {
  path: ArgumentPath;
  before: string;
  after: string;
  /** It is in a rule or function that gives a value under some condition. */
  givesValue: boolean;
}

const STRING = /"(?:[^"\\\n]|\\.)*"|`[^`]*`/.source;
const NAME = /\b[A-Za-z_]\w*(?:\.\w+|\["[^"\n]+"\]|\[\w+\])*/.source;
const COMMENT = new RegExp(`(${STRING})|#.*`, 'g');
const MENTION = new RegExp(`${STRING}|(?<!\\.)${NAME}`, 'g');
const STEP = /(\w+)|\["([^"]+)"\]|\[\w+\]/g;
const ASSIGNMENT = new RegExp(`(\\w+)\\s*:=\\s*(?:\\w+\\()?(${NAME})(?![\\w([.])`, 'g');
const ITERATION = new RegExp(`\\b(?:some|every)\\s+(?:(\\w+),\\s*)?(\\w+)\\s+in\\s+(${NAME})`, 'g');
const CALL = /\b(\w+)\(([^()\n]*)\)/g;
const OPTIONAL = new RegExp(`object\\.get\\((${NAME}),\\s*("[^"\\n]+"),[^()\\n]*\\)`, 'g');
const GIVES_VALUE = /^\w+(?:\([^)]*\))? := (?!true ).* if\s/;
const MEASURES_INPUT = /\b(?:counts|time|targets|session)\b/;
const CONSTANT = /true|false|-?[1-9]\d*(?:\.\d+)?|0|"[^"\\\n\t]*"/.source;
const MATCHED_AFTER = new RegExp(`^\\s*(?:==|in)\\s*(${CONSTANT}|[{[](?:\\s*(?:${CONSTANT})\\s*,?)+[}\\]])`);
const MATCHED_BEFORE = new RegExp(`(${CONSTANT})\\s+(?:==|in)\\s*$`);
const LONG_TEXT = 'x'.repeat(10_000);
const LINE_START = /(?:^|[{;]|\bif)\s*$/;
const LINE_END = /^\s*(?:[;}]|$)/;
const INDEX = /[\w\])}]\[(?:[\w.]+\()*$/;

/**
 * A stored bundle need not say how its Rego uses arguments, and only `opa` can parse Rego. So this guesses each rule's needs
 * from its text and from that of all that it names.
 */
export function unanalysedUsesIn(sources: Record<string, string>): { read: ArgumentPath[]; rules: UnanalysedRule[] } {
  const rego = Object.values(sources).join('\n').replaceAll('\r', '').replace(COMMENT, '$1');
  const definitions = definitionsIn(rego);
  const allTexts = textsIn(rego);
  const read = new Map<string, ArgumentPath>();
  const rules = (['deny', 'ask'] as const).flatMap((decision) =>
    (definitions.get(decision) ?? []).map((own): UnanalysedRule => {
      const reached = new Set([own]);
      for (const text of reached)
        for (const name of text.replace(new RegExp(STRING, 'g'), '').match(/\w+/g) ?? [])
          if (name !== decision) for (const used of definitions.get(name) ?? []) reached.add(used);
      const rule = new RuleText([...reached]);
      for (const path of rule.paths.flatMap(keysAlong)) read.set(JSON.stringify(path), path);
      const names = rule.texts.flatMap((text) =>
        text.includes(' ') ? [] : (text.toLowerCase().match(/\w{2,}|^\w$/g) ?? []),
      );
      const isOthers = (said: unknown): boolean =>
        typeof said === 'string' && !rule.texts.some(gives(said)) && allTexts.some(gives(said));
      return {
        decision,
        readsTool: [...reached].some((text) => /\btool\b/.test(text)),
        needs: rule.needs(),
        mayPick: (tool) => names.some((name) => tool.toLowerCase().includes(name)),
        constants: [true, ...rule.numbers, ...rule.texts],
        mayHaveGiven: (refusal) => !(isObject(refusal) ? [refusal.code, refusal.message] : [refusal]).some(isOthers),
      };
    }),
  );
  return { read: [...read.values()], rules };
}

/** By name. Each starts a line, outside any brackets. */
function definitionsIn(rego: string): Map<string, string[]> {
  const starts: number[] = [];
  let depth = 0;
  const marks = new RegExp(
    `${STRING}|[{[(]|[}\\])]|^[ \\t]*(?!(?:else|if)\\b)(?=[A-Za-z_].*(?:=|\\bif\\b|\\bcontains\\b)|import |package )`,
    'gm',
  );
  for (const { 0: mark, index } of rego.matchAll(marks)) {
    if (/^[{[(]/.test(mark)) depth++;
    else if (/^[}\])]/.test(mark)) depth--;
    else if (depth === 0 && mark.trim() === '' && !/(?:\bif|=)\s*$/.test(rego.slice(Math.max(0, index - 20), index)))
      starts.push(index);
  }
  const definitions = new Map<string, string[]>();
  for (const [at, start] of starts.entries()) {
    const text = rego
      .slice(start, starts[at + 1])
      .trim()
      .replace(/^import (input\S*) as (\w+)/, '$2 := $1');
    entryOf(definitions, /^(?:default )?(\w+)/.exec(text)?.[1] ?? '', () => []).push(text);
  }
  return definitions;
}

function textsIn(rego: string): string[] {
  return [...new Set(rego.match(new RegExp(STRING, 'g'))?.map((text) => text.slice(1, -1)))];
}

/** Whether a text of the Rego is `said`, or a format that starts it. */
function gives(said: string): (text: string) => boolean {
  return (text) => text === said || (text.indexOf('%') > 0 && said.startsWith(text.slice(0, text.indexOf('%'))));
}

/** The text of one refusal, and then of all that it depends on. */
class RuleText {
  readonly texts: string[];
  readonly numbers: number[];
  readonly #rego: string;
  readonly #aliases = new Map<string, { name: string; each: boolean }[]>();
  readonly #iterated = new Set<string>();
  readonly #uses: Use[];
  readonly #optional: ArgumentPath[];

  constructor(private readonly definitions: string[]) {
    const written = definitions.join('\n');
    this.texts = textsIn(written);
    this.numbers = written.match(/(?<![\w."])\d+(?:\.\d+)?/g)?.map(Number) ?? [];
    this.#rego = written.replace(OPTIONAL, '$1[$2]');
    this.#bindVariables();
    this.#optional = [
      ...Array.from(written.matchAll(OPTIONAL), ([, holder, key]) => `${holder}[${key}]`),
      ...Array.from(written.matchAll(/("\w+") in object\.keys\(([\w.]+)\)/g), ([, key, holder]) => `${holder}[${key}]`),
      ...Array.from(written.matchAll(/^default (\w+)/gm), ([, name = '']) => name),
    ].flatMap((name) => this.#pathsOf(name));
    // `caps[key]` is one name, and `key` in it is a mention too.
    const usesIn = (line: string, givesValue: boolean): Use[] =>
      [...line.matchAll(MENTION), ...line.matchAll(/(?<=\[)\w+(?=\])/g)].flatMap(({ 0: name, index }) =>
        this.#pathsOf(name).map((path) => ({
          path,
          before: line.slice(0, index),
          after: line.slice(index + name.length),
          givesValue,
        })),
      );
    this.#uses = definitions.flatMap((text) =>
      text
        .replace(OPTIONAL, '$1[$2]')
        .split('\n')
        .flatMap((line) => usesIn(line, GIVES_VALUE.test(text))),
    );
  }

  get paths(): ArgumentPath[] {
    return this.#uses.map(({ path }) => path);
  }

  needs(): Need[] {
    const uses = this.#uses.filter(({ path }) => typeof path[0] === 'string');
    const tested = [...this.#optional, ...uses.filter(testsPresence).map(({ path }) => path)];
    const picked = uses.filter((use) => picks(use) && !this.#choosesLimit(use)).map(({ path }) => String(path));
    const numbers = numbersAround(this.numbers);
    const tool = /(?:^|[{;]|\bif)\s*(?:input\.)?call\.tool\s*==\s*"([^"\\]+)"/m.exec(this.definitions[0] ?? '')?.[1];
    const measuresInput =
      MEASURES_INPUT.test(this.#rego) && /[<>]/.test(this.#rego.replace(new RegExp(STRING, 'g'), ''));
    const needs = uses.flatMap((use): Need[] => {
      const { path, before } = use;
      const depths = tested.filter((test) => test.every((step, at) => step === path[at])).map(({ length }) => length);
      const common = { path, optional: Math.max(0, ...depths), tools: tool ? [tool] : undefined };
      const isQuoted =
        /\bsprintf\(|"(?:message|fix|param|value)":/.test(before) &&
        !/\bif\b/.test(before.replace(new RegExp(STRING, 'g'), ''));
      const isPicked = picked.includes(String(path));
      const found: Need[] = [];
      if (isQuoted && uses.some((other) => other.path[0] !== path[0])) {
        if (common.optional < path.length) found.push({ ...common, expects: 'value', probes: [UNLIKELY] });
        const keys = this.#keysBefore(use);
        if (keys.length > 0 && !isPicked) found.push({ ...common, expects: 'label', probes: keys });
      } else if (!isQuoted && !isPicked && this.#choosesLimit(use)) {
        const written = this.#keysBefore(use);
        const keys = written.length > 0 ? written : this.texts.filter((text) => !text.includes(' '));
        found.push({ ...common, expects: 'key', probes: [...new Set(keys)], guessed: true });
        // No probe may change what the rule measures, so the text must tell which keys are listed.
        if (measuresInput || written.length > 0) found.push({ ...common, expects: 'key', probes: [...new Set(keys)] });
      }
      if (!isQuoted) found.push(...shapeNeedsOf(use, { ...common, optional: path.length }, numbers));
      if (isQuoted || this.paths.some((other) => isBelow(other, path))) return found;
      if (before.endsWith('count(') && /^\)\s*>=?\s*[a-z]/.test(use.after))
        return [{ ...common, expects: 'value', probes: [[], LONG_TEXT] }];
      const isKey = INDEX.test(before) || /object\.get\([^(),]+,\s*(?:\w+\()*$/.test(before);
      if (isKey && common.optional === path.length) return found;
      const probes = isKey ? [UNLIKELY_KEY] : [...numbers, UNLIKELY, []];
      return [
        ...found,
        { ...common, expects: before.endsWith('to_number(') ? 'number or text' : 'value', probes, guessed: !isKey },
      ];
    });
    return [...new Map(needs.map((need) => [JSON.stringify(need), need])).values()];
  }

  #bindVariables(): void {
    const bind = (variable: string, name: string, each = false): void => {
      entryOf(this.#aliases, variable, () => []).push({ name: name.trim(), each });
    };
    for (const [, variable = '', name = ''] of this.#rego.matchAll(ASSIGNMENT)) bind(variable, name);
    for (const [, key = '', member = '', name = ''] of this.#rego.matchAll(ITERATION)) {
      bind(member, name, true);
      this.#iterated.add(member).add(key);
    }
    for (const [, called, given = ''] of this.#rego.matchAll(CALL)) {
      for (const definition of this.definitions.filter((text) => text.startsWith(`${called}(`))) {
        const parameters = definition.slice(definition.indexOf('(') + 1, definition.indexOf(')')).split(',');
        for (const [at, name] of given.split(',').entries()) bind(parameters[at]?.trim() ?? '', name);
      }
    }
  }

  #pathsOf(name: string, open: string[] = []): ArgumentPath[] {
    if (!/^\w/.test(name)) return [];
    if (CALLER.includes(name)) return [[name]];
    const steps = Array.from(name.matchAll(STEP), ([, plain, quoted]) => plain ?? quoted ?? null);
    if (steps.includes('args')) return [steps.slice(steps.indexOf('args') + 1)];
    const variable = steps[0] ?? '';
    return (open.includes(variable) ? [] : (this.#aliases.get(variable) ?? [])).flatMap((alias) =>
      this.#pathsOf(alias.name, [...open, variable]).map((path) => [
        ...path,
        ...(alias.each ? [null] : []),
        ...steps.slice(1),
      ]),
    );
  }

  /** By an index, by a match with a row, or by the cases of a rule or function that gives a value. */
  #choosesLimit({ before, after, givesValue }: Use): boolean {
    if (INDEX.test(before))
      return !isBareLookup(before, after) && !/^\)*\][\w.]*\s*==/.test(after) && !/ in [\w.]+\[$/.test(before);
    const [, other = ''] =
      /(\w+)[\w.[\]]*\s*==\s*(?:\w+\()*$/.exec(before) ?? /^\)*\s*(?:==|in )\s*(\w+)/.exec(after) ?? [];
    if (other !== '' && this.#iterated.has(other) && this.#pathsOf(other).length === 0) return true;
    const called = /(\w+)\((?:[^()]*,\s*)?$/.exec(before)?.[1];
    const isCase = (text: string): boolean => text.startsWith(`${called}(`) && /^[^)]*"[^)]*\)\s*:=/.test(text);
    return this.definitions.some(isCase) || (givesValue && /^\)*\s*(?:==|in)\s/.test(after));
  }

  #keysBefore({ before }: Use): string[] {
    const table = /(\w+)\[(?:[\w.]+\()*$/.exec(before)?.[1];
    const written = this.definitions.find((text) => text.startsWith(`${table} `)) ?? '';
    let depth = 0;
    return [...written.matchAll(/"([^"\n]*)"(\s*:)?|[{}]/g)].flatMap(([mark, key = '', isKey]) => {
      depth += mark === '{' ? 1 : mark === '}' ? -1 : 0;
      return isKey && depth === 1 ? [key] : [];
    });
  }
}

/** What a use needs of an argument that is there. */
function shapeNeedsOf({ before, after }: Use, common: Omit<Need, 'expects' | 'probes'>, numbers: number[]): Need[] {
  const tested = MATCHED_AFTER.exec(after)?.[1] ?? MATCHED_BEFORE.exec(before)?.[1] ?? '';
  const constants = tested.match(new RegExp(CONSTANT, 'g'))?.map((constant) => JSON.parse(constant)) ?? [];
  const path = /\bin\s*$/.test(before) ? [...common.path, null] : common.path;
  if (constants.length > 0) return [{ ...common, path, expects: 'exact', probes: constants }];
  if (/^\s*[<>]=?\s*-?\d/.test(after) || /\d\s*[<>]=?\s*$/.test(before))
    return [{ ...common, expects: 'number', probes: numbers, guessed: true }];
  const standsAlone = LINE_START.test(before.replace(/\bnot\s+$/, '')) && LINE_END.test(after);
  return standsAlone ? [{ ...common, expects: 'true', probes: [false] }] : [];
}

function isBelow(path: ArgumentPath, holder: ArgumentPath): boolean {
  return path.length > holder.length && holder.every((step, at) => step === path[at]);
}

function testsPresence({ before, after }: Use): boolean {
  if (/\bis_\w+\($/.test(before)) return /\bnot is_\w+\($/.test(before) === before.endsWith('is_null(');
  if (before.endsWith('count(')) return /^\)\s*>/.test(after);
  return /^\s*!=\s*(?:""|null)/.test(after) || (LINE_START.test(before) && LINE_END.test(after));
}

function isBareLookup(before: string, after: string): boolean {
  return LINE_START.test(before.replace(/[\w.]+\[(?:\w+\()*$/, '')) && LINE_END.test(after.replace(/^\)*\]/, ''));
}

/** As in `args.currency in object.keys(caps)`, or a bare `caps[args.currency]`. */
function picks({ before, after }: Use): boolean {
  if (INDEX.test(before)) return isBareLookup(before, after);
  return LINE_START.test(before.replace(/(?:\w+\()+$/, '')) && /^\)*\s*(?:==|in)\s/.test(after);
}
