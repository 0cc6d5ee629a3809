import type { Words } from '../../schema/words.js';
import { UNSPACED } from '../../targets/kinds/text.js';
import { matchesOf } from '../../util/matches.js';
import { foldWords } from './patterns.js';

const REACH = 200;
const SENTENCE_BREAK = /[\n;!?。]|\.(?!\w)/;
const PUNCTUATION = /[\n,;:!?。、—–]|\.(?!\w)| - /;
const CLAUSE_BREAK = new RegExp(`${PUNCTUATION.source}| (?:&|and|then|but|so|y|et|und) `);
const CAPITAL_INSIDE = /(?<=\p{L} )\p{Lu}\p{Ll}+/gu;
/** In Chinese and Japanese, these make a verb tell of the past or describe a thing. */
const DESCRIBING = /^(?:的|过|過|了[吗嗎没沒]|记录|記錄|[たい]?物|た(?!い)|ました|され|済)/;
const CONDITION = /^(?:when|cuando|quand|como)\b/;
const SETTING = /^\W*(?:that's|it's|when|if|once|after|before|on|at|in|for|every|each|cuando|si|quand)\b/;
const SUGGESTION =
  /^\W*(?:why don|why not|how about|what about|is it possible|are you able|(?:is there )?(?:any|a) (?:chance|way))/;
const ADDRESS = /\b(?:you|please)\b/;
/** A German infinitive, "to the trash" and the verbs of Chinese and Japanese follow their object. */
const FOLLOWS_OBJECT = new RegExp(`^\\S+e[lr]?n$|^(?:to|in|into|a) |[${UNSPACED}]`, 'u');

/** What this needs of a `Vocabulary`. */
interface Lists {
  words: Words;
  pattern(list: string[]): RegExp;
  find(list: string[], folded: string): number;
  without(lists: string[][], folded: string): string;
  hasOnly(lists: string[][], folded: string): boolean;
}

/** Where a word of a list stands. `before` and `rest` are the other parts of its clause. */
export interface Place {
  verb: string;
  before: string;
  rest: string;
  /** The text on both sides, as far as it can matter. */
  earlier: string;
  later: string;
  isWholeText: boolean;
}

export function* placesOf(verbs: RegExp, folded: string): Generator<Place> {
  for (const { 0: verb, index } of matchesOf(verbs, folded)) {
    const earlier = folded.slice(Math.max(0, index - REACH), index);
    const later = folded.slice(index + verb.length, index + REACH);
    const before = lastPart(earlier, CLAUSE_BREAK);
    const [rest = ''] = later.split(CLAUSE_BREAK, 1);
    yield { verb, before, rest, earlier, later, isWholeText: before + verb + rest === folded };
  }
}

/** As in "anything I need to reply to?". */
export function followsQuestionWord({ before, rest, later }: Place, vocabulary: Lists): boolean {
  return (
    later[rest.length] === '?' && !SUGGESTION.test(before) && vocabulary.find(vocabulary.words.asking, before) >= 0
  );
}

/** Whether it is a verb there: not a noun, part of a name, or in a question that only wants an answer. */
export function isVerb(place: Place, names: () => Set<string>, vocabulary: Lists): boolean {
  const { asking, before_verbs, determiners, looking } = vocabulary.words;
  const { verb, before, rest, later, isWholeText } = place;
  const clause = before + verb + rest;
  // People leave the question mark off a message of one clause. "When" may then open an order.
  const mayAsk = later[rest.length] === '?' || (isWholeText && !CONDITION.test(before));
  const asked = mayAsk && !SUGGESTION.test(before) ? vocabulary.find(asking, clause) : -1;
  const isQuestion = asked >= 0 && (asked <= before.length || !/[a-z]/.test(clause[asked] ?? ''));
  if (isQuestion || DESCRIBING.test(later)) return false;
  if (!/\p{L}/u.test(before) || endsWith(before_verbs, before, vocabulary)) return true;

  // In "after that delete it", an object follows. In "tu peux la payer", the verb is an infinitive.
  const isNoun = endsWith(determiners, before, vocabulary) && !hasObject(place, vocabulary) && !/ |e[nr]$/.test(verb);
  return !isNoun && !names().has(verb) && vocabulary.find(looking, before) < 0;
}

export function namesIn(text: string): Set<string> {
  return new Set(text.match(CAPITAL_INSIDE)?.map(foldWords));
}

/** Whether a verb tells the assistant to act: as an imperative, or after words such as "could you". */
export function isOrder(place: Place, vocabulary: Lists): boolean {
  const { ordering, narrating, before_orders } = vocabulary.words;
  const { verb, before, rest, earlier } = place;
  const opening = [...matchesOf(vocabulary.pattern(ordering), before)].at(-1);
  const gap = opening ? before.slice(opening.index + opening[0].length) : before;
  const narrates = (words: string): boolean => vocabulary.find(narrating, vocabulary.without([ordering], words)) >= 0;

  // "Would you mind paying" is an order, and "paying is easy" is none.
  if (verb.endsWith('ing') && !opening) return false;
  if (FOLLOWS_OBJECT.test(verb)) {
    // "Erinnere mich daran, sie zu zahlen" hangs on the clause before it.
    const lead = before.endsWith(' zu ') ? lastPart(earlier, SENTENCE_BREAK) : before;
    return !narrates(lead + verb + rest) && !tellsOfOthers(lead, vocabulary);
  }
  // In "I'll call him and pay it", the doer carries over.
  const lead = opening && ADDRESS.test(opening[0]) ? before : lastPart(earlier, PUNCTUATION);
  const carried = lead.slice(0, lead.length - before.length);
  if (tellsOfOthers(carried, vocabulary) && !/ (?:but|so) $/.test(carried)) return false;
  if (vocabulary.hasOnly([before_orders], gap.replace(/^\W*(?:\d+|[a-z](?=\)))\W/, '')))
    return !tellsOfOthers(before, vocabulary);
  // "When the bill comes pay it" and "on Fridays delete them" lack their comma.
  return (
    SETTING.test(before) &&
    hasObject(place, vocabulary) &&
    !/\b(?:i|we|you|they|he|she|to|my|our|will|would|can|might)\b(?: \S+)? $/.test(before) &&
    !tellsOfOthers(before, vocabulary)
  );
}

function tellsOfOthers(words: string, vocabulary: Lists): boolean {
  return vocabulary.find(vocabulary.words.other_doers, words) >= 0;
}

function hasObject({ later }: Place, vocabulary: Lists): boolean {
  const { determiners, pronouns } = vocabulary.words;
  return [determiners, pronouns].some((list) => vocabulary.find(list, later) === 1);
}

function endsWith(list: string[], words: string, vocabulary: Lists): boolean {
  return words.trimEnd().slice(-30).replace(vocabulary.pattern(list), '\0').endsWith('\0');
}

function lastPart(text: string, boundary: RegExp): string {
  return text.split(boundary).at(-1) ?? '';
}
