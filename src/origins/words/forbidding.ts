import { foldWords } from './patterns.js';
import type { Vocabulary } from './vocabulary.js';

/** `spared` is what must only not be changed or deleted, as in "don't delete notes.txt". */
export const STANCES = ['permitted', 'spared', 'forbidden'] as const;
export type Stances<Part = string> = Record<(typeof STANCES)[number], Part>;

export function eachStance<Part>(make: (stance: keyof Stances) => Part): Stances<Part> {
  return { permitted: make('permitted'), spared: make('spared'), forbidden: make('forbidden') };
}

export function isAltering(request: string): boolean {
  return request === 'list:change' || request === 'list:delete';
}

// A sentence that ends in a colon goes on through the list below it.
const SENTENCE_END =
  /(?<=[.!?;])(?=\s)|(?<=[。！？；])|(?<![:：]\s{0,9})(?=\n(?!\s{0,9}(?:[-*•]|\d{1,3}[.)])\s))|(?=\n\s{0,9}\n)/;
const LIST_ITEM = /(?=\n\s{0,9}(?:[-*•]|\d{1,3}[.)])\s)/;
const CLAUSE_START = /(?<=[,，、])(?!\d)|(?= (?:and|y|et|und) )/;

/** As `foldWords`, but of the same length, so that a place in it is a place in `text`. */
function foldInPlace(text: string): string {
  return text.replace(/[^\0-@[-~]/gu, (letter) =>
    foldWords(letter).length === letter.length ? foldWords(letter) : letter,
  );
}

/** Finds what a text forbids. It errs both ways, so nothing may rely on it but to add a question. */
export function stancesOf(text: string, vocabulary: Vocabulary): Stances {
  const { not_forbidding, forbid_following, forbid_clause, contrast } = vocabulary.words;
  const plain = (part: string): string =>
    foldInPlace(part).replace(vocabulary.pattern(not_forbidding), (harmless) => 'x'.repeat(harmless.length));
  const find = (list: string[], part: string): number => plain(part).search(vocabulary.pattern(list));
  const forbids = (part: string): boolean => find(forbid_following, part) >= 0 || find(forbid_clause, part) >= 0;
  if (!forbids(text)) return { permitted: text, spared: '', forbidden: '' };
  const verbsIn = (part: string): string[] =>
    vocabulary.requestsIn(plain(part).replace(vocabulary.pattern(forbid_following), ','));

  const stances = eachStance(() => '');
  const sentences = text
    .split(SENTENCE_END)
    .flatMap((sentence) => (/[:：]\s*\n/.test(sentence) ? sentence : sentence.split(LIST_ITEM)));
  for (const sentence of sentences) {
    let isForbidding = false;
    let forbidden = '';
    // Clauses with no verb, as in "To a@x, never …", go with the next one.
    let pending = '';
    for (const clause of forbids(sentence) ? sentence.split(CLAUSE_START) : [sentence]) {
      const turn: number = isForbidding ? find(contrast, clause) : -1;
      if (turn >= 0) forbidden += clause.slice(0, turn);
      isForbidding &&= turn < 0;
      const rest = pending + clause.slice(Math.max(0, turn));
      pending = '';

      const following = find(forbid_following, rest);
      const start = isForbidding || find(forbid_clause, rest) >= 0 ? 0 : following;
      if (start >= 0) {
        const hasOwnVerb = start > 0 && isStatement(rest.slice(0, start), vocabulary);
        stances.permitted += `${hasOwnVerb ? rest.slice(0, start) : ''}\n`;
        forbidden += isForbidding ? rest : `\n${rest.slice(hasOwnVerb ? start : 0)}`;
        isForbidding = true;
      } else if (isStatement(rest, vocabulary)) stances.permitted += rest;
      else pending = rest;
    }
    stances.permitted += pending;
    if (forbidden === '') continue;
    const verbs = [verbsIn(forbidden), verbsIn(sentence)].find(({ length }) => length > 0);
    stances[verbs?.every(isAltering) ? 'spared' : 'forbidden'] += forbidden;
  }
  return stances;
}

/** Whether a clause says something by itself, and is not just a name or two. */
function isStatement(clause: string, vocabulary: Vocabulary): boolean {
  return (clause.match(/(?<!\S)\p{L}{2,}(?![^\s,])/gu)?.length ?? 0) >= 3 || vocabulary.requestsIn(clause).length > 0;
}
