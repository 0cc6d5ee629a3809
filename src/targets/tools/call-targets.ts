import { type Effect, strongest, type Target, type TargetKind, type ValueKind } from '../../schema/target.js';
import { sha256 } from '../../util/digest.js';
import { extended, isDeeperThan, type JsonObject } from '../../util/json.js';
import { limits } from '../../util/limits.js';
import { quoted } from '../../util/quote.js';
import { invalidTarget, type Position, proseTargets, targetsOf } from '../extract.js';
import { isAbsolute, type Place } from '../kinds/path.js';
import { analyzeCommand } from '../shell/analyze.js';
import { keyTargets, undeclaredTargets } from '../undeclared.js';
import { type Argument, argumentsOf } from './arguments.js';
import { behaviourOf, isUndeclared, writesFile } from './behaviour.js';
import type { Behaviour, Declarations } from './declarations.js';
import { hiddenTargetsIn, unnamedRecipientsOf } from './hidden-recipients.js';
import { accountTargets, mimeTargets } from './mail-targets.js';
import { pathsInPatch } from './patch.js';
import { isSet } from './selectors.js';

/** What a call would do, and where. */
export interface Reach {
  effect: Effect;
  delegates: boolean;
  targets: Target[];
  /** An argument holds text that the model chose freely. */
  carriesText: boolean;
  /** The call is past a limit, and its arguments were not read. */
  unread?: true;
}

export function reachOf(
  declarations: Declarations,
  tool: string,
  args: JsonObject,
  callPlace: Place,
  behaviour = behaviourOf(declarations, tool, args),
): Reach {
  if (isDeeperThan(args, limits.argumentDepth)) {
    return pastLimit(behaviour, `the arguments nest more than ${limits.argumentDepth} levels deep`);
  }
  const place = placeOf(behaviour, args, callPlace);
  const distinct = new Map<string, Target>();
  let tentativeCount = 0;
  let words = 0;
  let carriesText = false;
  let attaches = false;
  let most: number = limits.targetsPerCall;
  for (const argument of argumentsOf(args, behaviour, writesFile(behaviour, tool, args))) {
    carriesText ||= isFreeText(argument);
    attaches ||= argument.declared?.attaches === true && isSet(argument.value);
    // The parameter that moves the cwd is itself read from the call's.
    const from = argument.position.param === behaviour.cwd ? callPlace : place;
    for (const target of [...targetsIn(argument, declarations, from), ...hiddenTargetsIn(argument)]) {
      const { kind, param, effect, program, value, spelled, opaque, invalid, tentative, shallow, reads } = target;
      const key = `${kind} ${param} ${effect} ${program} ${opaque} ${invalid} ${tentative} ${shallow} ${reads} ${target.line} ${target.members} ${target.receives} ${spelled ?? target.cwd}\n${value}`;
      if (tentative && kind === 'undeclared' && !distinct.has(key) && ++words > limits.undeclaredWordsPerCall) continue;
      if (tentative && !distinct.has(key)) tentativeCount++;
      if (kind === 'command') most = limits.targetsPerScript;
      if (argument.declared?.shows === true) target.shows = true;
      if (argument.declared?.apart) target.apart = argument.declared.apart;
      const { inside } = argument.declared ?? {};
      if (inside && !(inside.or && new RegExp(inside.or, 'u').test(String(argument.value))))
        target.inside = inside.group;
      distinct.set(key, target);
    }
    if (distinct.size - tentativeCount > most) {
      return pastLimit(behaviour, `the call has more than ${most} targets`);
    }
    if (tentativeCount > limits.tentativeTargetsPerCall) {
      return pastLimit(behaviour, `the call's text names more than ${limits.tentativeTargetsPerCall} hosts`);
    }
  }
  const targets = [...distinct.values()];
  if (words > limits.undeclaredWordsPerCall)
    targets.push({
      kind: 'undeclared',
      value: `${words} undeclared values`,
      param: '*',
      effect: behaviour.effect,
      guessed: true,
      always_asks: true,
    });
  // A call with no text takes nothing along.
  for (const target of carriesText ? [] : targets) if (target.apart) delete target.apart;
  for (const target of carriesText || attaches ? [] : targets) if (target.inside) delete target.inside;
  if (isUndeclared(behaviour)) targets.push(...unnamedRecipientsOf(tool, args, targets));
  for (const target of behaviour.needs_request || behaviour.deletes ? targets : []) target.needs_request = true;
  for (const target of attaches ? targets : []) target.attaches = true;
  return { effect: effectOf(behaviour, targets), delegates: behaviour.delegates ?? false, targets, carriesText };
}

function isFreeText({ kind, value }: Argument): boolean {
  if (typeof value !== 'string') return false;
  return kind === undefined
    ? /\s|[^\0-~]/.test(value)
    : value !== '' && (kind === 'text' || kind === 'prose' || kind === 'mime');
}

function targetsIn(argument: Argument, { programs }: Declarations, place: Place): Target[] {
  const { kind, value, position, inProse, unless } = argument;
  const refuse = (as: TargetKind, why: string): Target[] =>
    typeof value === 'boolean' && position.guessed ? [] : [invalidTarget(as, JSON.stringify(value), why, position)];
  switch (kind) {
    case 'key':
      return keyTargets(String(value), position, place);
    case undefined:
      return typeof value === 'boolean' || isMeasure(value)
        ? []
        : undeclaredTargets(String(value), lastNameOf(position), position, place, inProse);
    case 'prose':
      return typeof value === 'string' ? proseTargets(value, position, place) : [];
    case 'text':
    case 'data':
      return typeof value === 'string' ? targetsOf(kind, value, position, place) : [];
    case 'mime':
      return typeof value === 'string'
        ? mimeTargets(value, position)
        : refuse('undeclared', 'it is not a mail message');
    case 'sender':
      return typeof value === 'string'
        ? accountTargets(value, position)
        : refuse('email', 'it is not an email address');
    case 'ask':
      return isSet(value)
        ? [
            {
              kind: 'undeclared',
              value: String(value).slice(0, limits.nameChars).toWellFormed(),
              ...position,
              always_asks: true,
            },
          ]
        : [];
    case 'named':
      return typeof value === 'object'
        ? refuse('undeclared', 'it is not a name')
        : [
            {
              kind: 'undeclared',
              value: String(value).slice(0, limits.identifierChars).toWellFormed(),
              ...position,
              unless,
            },
          ];
    case 'ambiguous':
      return refuse('undeclared', 'the call gives this name two values');
    case 'undecodable':
      return refuse('undeclared', 'it cannot be decoded');
    case 'command':
    case 'argv':
      return isCommand(value)
        ? withLine(value, analyzeCommand(value, { programs, param: position.param, place }))
        : refuse('command', 'it is not a command');
    case 'patch': {
      const paths = typeof value === 'string' ? pathsInPatch(value) : [];
      if (paths.length === 0) return refuse('path', 'it is not a patch that names its files plainly');
      return paths.flatMap((path) => targetsOf('path', path, position, place));
    }
    default:
      // JSON rounds a larger number, and two identifiers would become one.
      return typeof value === 'string' || Number.isSafeInteger(value)
        ? targetsOf(valueKindOf(kind, String(value)), String(value), position, place)
        : refuse(valueKindOf(kind, ''), 'it is neither a string nor a whole number below 2^53');
  }
}

function valueKindOf(kind: ValueKind | 'path_or_url', value: string): ValueKind {
  if (kind !== 'path_or_url') return kind;
  return /^\s*[a-z][a-z\d+.-]*:/i.test(value) ? 'url' : 'path';
}

/** No identifier has a fraction or an exponent. */
function isMeasure(value: unknown): boolean {
  return typeof value === 'number' && !/^-?\d+$/.test(String(value));
}

function lastNameOf({ param }: Position): string {
  return param.slice(param.lastIndexOf('.') + 1);
}

function withLine(command: string | string[], targets: Target[]): Target[] {
  const line = lineDigestOf(lineOf(command));
  return targets.map((target) => extended(target, { line }));
}

export function lineOf(command: string | string[]): string {
  return typeof command === 'string' ? command : command.map(quoted).join(' ');
}

export function lineDigestOf(line: string): string {
  return sha256(line).slice(0, 32);
}

export function isCommand(value: unknown): value is string | string[] {
  return typeof value === 'string' || (Array.isArray(value) && value.every((word) => typeof word === 'string'));
}

/** A tool that only runs a command does what that command does. */
function effectOf({ effect, params }: Behaviour, targets: Target[]): Effect {
  const runsDeclaredCommand = targets.some(({ kind, param }) => kind === 'command' && params?.[param] !== undefined);
  const effects = targets.map((target) => target.effect);
  return strongest(runsDeclaredCommand ? effects : [effect, ...effects]);
}

function placeOf({ cwd: param }: Behaviour, args: JsonObject, place: Place): Place {
  const folder = param === undefined ? undefined : args[param];
  if (typeof folder !== 'string' || folder === '') return place;
  return { ...place, cwd: isAbsolute(folder) ? folder : place.cwd && `${place.cwd}/${folder}` };
}

function pastLimit({ effect }: Behaviour, why: string): Reach {
  const target = invalidTarget('undeclared', '', why, { param: '.', effect });
  return { effect, delegates: false, targets: [target], carriesText: false, unread: true };
}
