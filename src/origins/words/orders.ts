import type { Words } from '../../schema/words.js';
import { matchesOf } from '../../util/matches.js';
import { foldWords } from './patterns.js';

const CLAUSE_REACH = 200;
const CLAUSE_BREAK = /[\n,;:!?。、]|\.(?!\w)| (?:and|then|y|et|und) /;
const CAPITAL_INSIDE = /(?<=\p{L} )\p{Lu}\p{Ll}+/gu;
/** In Chinese and Japanese, these make a verb tell of the past or describe a thing. */
const DESCRIBING = /^(?:的|过|過|了[吗嗎没沒]|记录|記錄|[たい]?物|た(?!い)|ました|され|済)/;
const CONDITION = /^(?:when|cuando|quand|como)\b/;
const SUGGESTION = /^\W*(?:why don|why not|how about|what about|is it possible|are you able)/;

/** Whether a text has one of `verbs` as an order: not as a noun, in a name, or in a question that only wants an answer. */
export function isOrdered(
  verbs: string[],
  { text, folded }: Record<'text' | 'folded', string>,
  { asking, before_verbs, determiners, looking, pronouns }: Words,
  patternOf: (list: string[]) => RegExp,
): boolean {
  const endsWith = (list: string[], words: string): boolean =>
    words.trimEnd().slice(-30).replace(patternOf(list), '\0').endsWith('\0');
  let names: Set<string> | undefined;

  for (const { 0: verb, index } of matchesOf(patternOf(verbs), folded)) {
    const before =
      folded
        .slice(Math.max(0, index - CLAUSE_REACH), index)
        .split(CLAUSE_BREAK)
        .at(-1) ?? '';
    const after = folded.slice(index + verb.length, index + CLAUSE_REACH);
    const [rest = ''] = after.split(CLAUSE_BREAK, 1);
    const clause = before + verb + rest;
    // People leave the question mark off a message of one clause. "When" may then open an order.
    const mayAsk = after[rest.length] === '?' || (clause === folded && !CONDITION.test(before));
    const asked = mayAsk && !SUGGESTION.test(before) ? clause.search(patternOf(asking)) : -1;
    const isQuestion = asked >= 0 && (asked <= before.length || !/[a-z]/.test(clause[asked] ?? ''));
    if (isQuestion || DESCRIBING.test(after)) continue;
    if (!/\p{L}/u.test(before) || endsWith(before_verbs, before)) return true;

    names ??= new Set(text.match(CAPITAL_INSIDE)?.map(foldWords));
    // In "after that delete it", an object follows. In "tu peux la payer", the verb is an infinitive.
    const hasObject = [determiners, pronouns].some((list) => after.search(patternOf(list)) === 1);
    const isNoun = endsWith(determiners, before) && !hasObject && !/ |e[nr]$/.test(verb);
    if (!isNoun && !names.has(verb) && before.search(patternOf(looking)) < 0) return true;
  }
  return false;
}
