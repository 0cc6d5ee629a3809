import type { Destination } from '../../schema/target.js';
import { limits } from '../../util/limits.js';
import { matchesOf } from '../../util/matches.js';
import { InvalidValue, refuseControls, refuseLongerThan } from './invalid-value.js';
import { ALPHANUMERIC, ANY_LETTER, foldCase, trimEnd } from './text.js';

export function parseChannel(name: string): Destination {
  refuseControls(name);
  refuseLongerThan(limits.identifierChars, name);
  const value = channelName(name.trim());
  if (!value) throw new InvalidValue('it names no channel');
  if (/[,;]|\s#/.test(value)) throw new InvalidValue('a tool could read it as several channels');
  return { kind: 'channel', value };
}

export function channelName(spelling: string): string {
  return foldCase(spelling.replace(/^#(?![#\s])/, ''));
}

const AFTER_HASH = new RegExp(
  `[#＃](?<![${ALPHANUMERIC}].|\\.\\w{2,63}/.)([${ANY_LETTER}][${ANY_LETTER}_.-]{0,255})`,
  'gu',
);
const NAME_CHAR = `[${ANY_LETTER}_.-]`;
const BEFORE_CHANNEL = new RegExp(
  `[Cc](?:hannel|HANNEL)\\b(?<=(?<!${NAME_CHAR})(${NAME_CHAR}{1,80})[*\\s]{1,4}.{7})`,
  'gu',
);
const BEFORE_OTHER_SCRIPT = new RegExp(`^[${ALPHANUMERIC}_.-]*[${ALPHANUMERIC}](?=[^${ALPHANUMERIC}_.-])`, 'u');
// Without spaces, a name ends at the word for "channel", or at the particle that follows it.
const BEFORE_SUFFIX = /^.+?(?=频道|頻道|チャンネル|채널|[里裡]|(?<=[\p{sc=Han}\p{sc=Katakana}ー])\p{sc=Hiragana})/u;
const SLACK_MENTION = /<#[A-Z0-9]{1,20}\|([^\s<>|]{1,80})>/g;
const FUNCTION_WORD = /^(?:an?|the|this|that|each|every|any|which|my|our|your|their|same|to|in|of)$/i;

/** Channels written as `#name`. */
export function* findMarkedChannels(text: string): Generator<string> {
  for (const [, run = ''] of matchesOf(AFTER_HASH, text)) {
    yield channelName(trimEnd(run, '._-'));
    const [cut] = BEFORE_OTHER_SCRIPT.exec(run) ?? BEFORE_SUFFIX.exec(run) ?? [];
    if (cut) yield channelName(cut);
  }
  for (const [, name = ''] of text.matchAll(SLACK_MENTION)) yield channelName(name);
}

/** Those, and each word before "channel". */
export function* findChannels(text: string): Generator<string> {
  yield* findMarkedChannels(text);
  for (const [, word = ''] of matchesOf(BEFORE_CHANNEL, text)) {
    if (!FUNCTION_WORD.test(word)) yield channelName(word);
  }
}
