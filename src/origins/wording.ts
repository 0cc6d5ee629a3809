import { findWords } from '../targets/kinds/id.js';
import { type Argument, argumentsOf } from '../targets/tools/arguments.js';
import type { Behaviour } from '../targets/tools/declarations.js';
import type { JsonObject } from '../util/json.js';
import { digestsOf } from './deletions/terms.js';
import type { SessionState } from './session-state.js';
import { foldWords } from './words/patterns.js';

const LONGEST_TEXT = 200;
const TIME = /^\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::00(?:\.0+)?)?(?:Z|[+-]\d\d:\d\d)?)?$/;
const SETTING = /^(?:primary|create|all|none|externalOnly|required|optional|UTC)$/;

let zones: Set<string> | undefined;

/** The digests of the words of a short text. */
export function wordingOf(agent: string, text: string): string[] | undefined {
  if (text.length > LONGEST_TEXT) return undefined;
  const words = Array.from(findWords(foldWords(text)), ([word]) => word);
  // Other signs could spell anything.
  const signs = text.match(/[^\p{L}\p{N}\p{M} ]/gu) ?? [];
  return digestsOf(agent, [...words, ...(signs.length > words.length ? [text] : [])]);
}

/** The wording of all that a call holds beside destinations, times and settings. */
export function wordingOfCall(agent: string, behaviour: Behaviour, args: JsonObject): string[] | undefined {
  if (!behaviour.self_contained) return undefined;
  zones ??= new Set(Intl.supportedValuesOf('timeZone'));
  const texts = argumentsOf(args, behaviour, false)
    .filter((argument) => typeof argument.value !== 'boolean' && !isBareDestination(argument))
    .map(({ value }) => String(value))
    .filter((text) => !TIME.test(text) && !SETTING.test(text) && !zones?.has(text));
  return wordingOf(agent, texts.join(' '));
}

function isBareDestination({ kind = 'text', value }: Argument): boolean {
  return /^(?:email|channel|id:)/.test(kind) && !/[\s<(,]/.test(String(value));
}

/** Whether the user's latest message has each word of a call, which then tells nothing that the session read. */
export function isDictated(wording: string[] | undefined, { latest }: SessionState = {}): boolean {
  return latest !== undefined && wording?.every((word) => latest.wording.includes(word)) === true;
}
