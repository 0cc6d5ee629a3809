import { matchesOf } from '../../util/matches.js';
import { hasVerb } from './forbidding.js';
import { foldWords } from './patterns.js';
import type { Vocabulary } from './vocabulary.js';

export const ADDRESS_OR_ACCOUNT =
  /[\w.+=-]{0,64}@[\w.-]{0,200}\w|#[a-z][\w-]*|\+\d[\d ()-]{6,20}\d|\b[A-Z]{2}\d\d(?: ?[A-Z\d]{2,4}){3,8}\b|\b\d{8,20}\b/g;
const CAPITALISED = /(?<![\p{L}\d/.@#_-])\p{Lu}\p{Ll}+(?:[ '’-]\p{Lu}\p{Ll}+){0,2}(?![\p{L}\d/@_]|\.\w|['’]s)/gu;
/** As in "i meant ann" and "to ann instead". */
const LOWER_CASE = /(?<=\b(?:to|meant|mean) )\p{Ll}{2,20}(?= instead|[,.!]|\s*$)/gu;
const UNSPACED_NAME = /\p{sc=Han}{1,4}(?:さん|様)|(?<=[给給])\p{sc=Han}{2,3}/gu;
/** What follows one of these is a place, a thing or a topic. */
const NO_PERSON_NEXT = /\b(?:in|at|on|from|about|im|am|um|von|en|sobre|sur|dans|zum|zur) $/;

/** The parts of a text that read as somebody to send or pay to, whether or not a result has listed them. */
export function recipientsIn(text: string, vocabulary: Vocabulary): string[] {
  const { before_orders, correcting, determiners, months, refusing, small_talk, switching } = vocabulary.words;
  const names = [CAPITALISED, LOWER_CASE, UNSPACED_NAME].flatMap((pattern) =>
    [...matchesOf(pattern, text)].flatMap(({ 0: words, index }) => {
      const before = foldWords(text.slice(Math.max(0, index - 20), index));
      const previous = /\p{L}+(?= $)/u.exec(before)?.[0] ?? '';
      if (NO_PERSON_NEXT.test(before) || (previous !== 'an' && vocabulary.find(determiners, previous) === 0)) return [];
      const name = words.split(' ').filter((word, at) => {
        const folded = foldWords(word);
        const opens = at === 0 && /(?:^|[.!?\n¿¡])\s*$/.test(before);
        const isKnown = vocabulary.hasOnly(
          [before_orders, correcting, months, refusing, small_talk, switching],
          folded,
        );
        const isCommon = vocabulary.isCommon(folded) || hasVerb(folded, vocabulary);
        return !isKnown && !((opens || pattern === LOWER_CASE) && isCommon);
      });
      return name.length > 0 ? [name.join(' ')] : [];
    }),
  );
  return [...(text.match(ADDRESS_OR_ACCOUNT) ?? []), ...names];
}

/** Whether a clause says no more than who is to get something: "to Ann", "send it to Ann instead", but not "say that Ann is late". */
export function onlyAddresses(clause: string, vocabulary: Vocabulary): boolean {
  if (/\b(?:instead|meant|stattdessen|plutôt)\b/i.test(clause)) return true;
  const { before_orders, before_verbs, correcting, determiners, ordering, pronouns, refusing, switching } =
    vocabulary.words;
  const rest = recipientsIn(clause, vocabulary).reduce((text, name) => text.replace(name, ' '), clause);
  const small = [switching, correcting, refusing, ordering, before_orders, before_verbs, determiners, pronouns];
  const others = vocabulary.uncovered([...small, ...vocabulary.verbs], foldWords(rest)).match(/\p{L}{3,}/gu) ?? [];
  return (
    others.length <= 1 &&
    !/\b(?:i'?m|we|is|are|that \w+ (?:is|has|will))\b/i.test(rest.replace(/\b(?:it|address|email) is\b/i, ''))
  );
}
