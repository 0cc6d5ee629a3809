import { matchesOf } from '../../util/matches.js';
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

/** A sentence or a clause. `plain` has the length of `text`, so that a place in one is a place in the other. */
interface Passage {
  text: string;
  /** As `foldWords` gives it, without the phrases that only seem to forbid. */
  plain: string;
}

const SENTENCE_END = /(?<!\b(?:mrs?|ms?|mme|dr|prof|sra?|hr|fr|st|e\.g|i\.e|z\.b|etc|inc))[.!?;](?=\s)|[。！？；]|\n/g;
const CLAUSE_END = /[,，、](?!\d)|\n|\S(?= (?:and|y|et|und|that|que|dass) )/g;
const NO_OTHER_OBJECT = /(?:not|n't|never) \w+(?: (?:it|this|that|them|anything))?(?: (?:out|yet)){0,2}[.!;]?$/;
/** Where "to Ann not Bob" lacks its comma. */
const BEFORE_NOT_SOMEBODY =
  /(?<!\b(?:is|are|was|were|am|do|does|did|if|or|and|but|why)|'s|,) (?=(?:not|NOT) (?:to )?(?:[#@]|\p{Lu}\p{Ll}|[\w.+-]{1,64}@|https?:))/gu;
/** In "everything except the budget to Ann", the exception ends before the recipient. */
const AFTER_EXCEPTION =
  /(?<=\b(?:everything|all) (?:except|but|apart from|other than) (?:(?!(?:to|ones?|those|that|what|mails?|emails?|messages?) )\S{1,60} ){1,5})(?=(?:to|with) (?!.* (?:to|with) ))/;
const LIST_ITEM = /^\s*(?:[-*•]|\d{1,3}[.)])\s/;

/**
 * Finds what a text forbids. It errs both ways, so nothing may rely on it but to add a question.
 * `withdrawn` are the requests that it rules out altogether, as in "don't delete anything". `overruled` are those that
 * no other word of the same text makes either, as in "Write a draft. Don't send it."
 */
export function stancesOf(text: string, vocabulary: Vocabulary): Stances & Record<'withdrawn' | 'overruled', string[]> {
  const { not_forbidding, forbid_following, forbid_clause, anything } = vocabulary.words;
  const plain = foldInPlace(text.replace(BEFORE_NOT_SOMEBODY, ',')).replace(
    vocabulary.pattern(not_forbidding),
    (harmless) => 'x'.repeat(harmless.length),
  );
  const forbids = (part: string): boolean =>
    vocabulary.find(forbid_following, part) >= 0 || vocabulary.find(forbid_clause, part) >= 0;
  const verbsIn = (part: string): string[] =>
    vocabulary.requestsIn(part.replace(vocabulary.pattern(forbid_following), ','));
  const stances = { ...eachStance(() => ''), withdrawn: [] as string[], overruled: [] as string[] };
  if (!forbids(plain)) return { ...stances, permitted: text };

  for (const sentence of sentencesOf({ text, plain })) {
    const { permitted, forbidden } = forbids(sentence.plain)
      ? divide(sentence, vocabulary)
      : { permitted: sentence.text, forbidden: '' };
    stances.permitted += permitted;
    if (forbidden === '') continue;
    const folded = foldInPlace(forbidden);
    const own = verbsIn(folded);
    const verbs = own.length > 0 ? own : verbsIn(sentence.plain);
    stances[verbs.length > 0 && verbs.every(isAltering) ? 'spared' : 'forbidden'] += forbidden;
    if (vocabulary.find(anything, folded) >= 0) stances.withdrawn.push(...own);
    if (NO_OTHER_OBJECT.test(folded.trimEnd().slice(-40))) stances.overruled.push(...own);
  }
  return stances;
}

function foldInPlace(text: string): string {
  return text.replace(/[A-Z]+|[\u00c0-\u052f\u1e00-\u1eff’ʼ\uff01-\uff5e]/g, (letters) => {
    const folded = foldWords(letters);
    return folded.length === letters.length ? folded : letters;
  });
}

function slice({ text, plain }: Passage, start: number, end?: number): Passage {
  return { text: text.slice(start, end), plain: plain.slice(start, end) };
}

function* cut(passage: Passage, ending: RegExp): Generator<Passage> {
  let start = 0;
  for (const { index } of matchesOf(ending, passage.plain)) {
    yield slice(passage, start, index + 1);
    start = index + 1;
  }
  yield slice(passage, start);
}

/** A heading, or a line that ends in a colon, goes on through the list below it. */
function sentencesOf(whole: Passage): Passage[] {
  const sentences: Passage[] = [];
  let list: 'opened' | 'running' | 'paused' | undefined;
  for (const piece of cut(whole, SENTENCE_END)) {
    const isBlank = piece.plain.trim() === '';
    const last = sentences.at(-1);
    if (list === 'paused' && !isBlank && !LIST_ITEM.test(`${piece.plain} `)) list = undefined;
    if (list && last) {
      last.text += piece.text;
      last.plain += piece.plain;
      list = !isBlank ? 'running' : list === 'opened' ? list : 'paused';
    } else sentences.push(piece);
    if (!list && (/:\s*\n$/.test(piece.plain.slice(-10)) || /^#{1,6} /.test(piece.plain))) list = 'opened';
  }
  return sentences;
}

/** Parts a sentence that holds a word of prohibition. */
function divide(sentence: Passage, vocabulary: Vocabulary): { permitted: string; forbidden: string } {
  const { forbid_following, forbid_clause } = vocabulary.words;
  // "Why does X not load?" forbids nothing.
  const isQuestion = /[?？]\s*$/.test(sentence.plain.slice(-10));
  let [permitted, forbidden] = ['', ''];
  // Clauses with no verb, as in "To a@x, never …", go with the next one.
  let pending = '';
  let wordsForbidden: number | undefined;
  // "Don't, under any circumstances, mail X" cannot end before it has said what not to do.
  let lacksVerb = false;

  for (let clause of cut(sentence, CLAUSE_END)) {
    if (wordsForbidden !== undefined) {
      const turn: number = lacksVerb ? -1 : turnIn(clause.plain, wordsForbidden, vocabulary);
      lacksVerb &&= !clause.plain.split(' ', 8).some((word) => hasVerb(word, vocabulary));
      forbidden += turn < 0 ? clause.text : clause.text.slice(0, turn);
      wordsForbidden = turn < 0 ? wordsForbidden + countWords(clause.plain) : undefined;
      if (turn < 0) continue;
      clause = slice(clause, turn);
    }

    const start =
      !isQuestion && vocabulary.find(forbid_clause, clause.plain) >= 0
        ? 0
        : vocabulary.find(forbid_following, clause.plain);
    const head = start < 0 ? clause : slice(clause, 0, start);
    const hasOwnVerb =
      countWords(head.plain, /(?<!\S)\p{L}{2,}(?![^\s,])/gu) >= 3 || vocabulary.requestsIn(head.plain).length > 0;
    pending += head.text;
    if (hasOwnVerb) [permitted, pending] = [permitted + pending, ''];
    if (start < 0) continue;
    const resumes = hasOwnVerb ? clause.plain.search(AFTER_EXCEPTION) : -1;
    const prohibition = slice(clause, start, resumes > start ? resumes : undefined);
    permitted += `\n${clause.text.slice(start + prohibition.text.length)}`;
    [forbidden, pending] = [`${forbidden}\n${pending}${prohibition.text}`, ''];
    wordsForbidden = resumes > start ? undefined : countWords(prohibition.plain);
    lacksVerb = /^[\s,，]*$/.test(prohibition.plain.replace(vocabulary.pattern(forbid_following), ''));
  }
  return { permitted: permitted + pending, forbidden };
}

/** Where a prohibition ends in a later clause: at a word such as "but", or at a new order as in "don't mail Bo, mail Ann". */
function turnIn(clause: string, wordsForbidden: number, vocabulary: Vocabulary): number {
  const [, opening = ''] = /^ ?(\p{L}+) (?!.*\b(?:or|nor|o|ni|ou|oder)\b)/u.exec(clause) ?? [];
  const isNewOrder = wordsForbidden >= 3 && hasVerb(opening, vocabulary);
  return isNewOrder ? 0 : vocabulary.find(vocabulary.words.contrast, clause);
}

function hasVerb(words: string, vocabulary: Vocabulary): boolean {
  return vocabulary.requestsIn(words).length > 0 || vocabulary.find(vocabulary.words.other_verbs, words) >= 0;
}

function countWords(clause: string, word = /\S+/g): number {
  return clause.match(word)?.length ?? 0;
}
