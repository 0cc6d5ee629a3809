import { matchesOf } from '../../util/matches.js';
import { foldInPlace, foldWords } from './patterns.js';
import type { Vocabulary } from './vocabulary.js';

/**
 * From the weakest to the strictest. `readable` is named only as a source or in pasted text. `spared` must only not be
 * changed or deleted, as in "don't delete notes.txt".
 */
export const STANCES = ['readable', 'permitted', 'spared', 'forbidden'] as const;
export type Stances<Part = string> = Record<(typeof STANCES)[number], Part>;

export function eachStance<Part>(make: (stance: keyof Stances) => Part): Stances<Part> {
  return Object.fromEntries(STANCES.map((stance) => [stance, make(stance)])) as Stances<Part>;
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

type Division = Pick<Stances, 'permitted' | 'forbidden'>;

const SENTENCE_END = /(?<!\b(?:mrs?|ms?|mme|dr|prof|sra?|hr|fr|st|e\.g|i\.e|z\.b|etc|inc))[.!?;](?=\s)|[。！？；]|\n/g;
const CLAUSE_END = /[,，、](?!\d)|\n|\S(?= (?:and|y|et|und|that|que|dass|but to|but with|sino|pero a|mais|sondern) )/g;
/** Where "to Ann not Bob" lacks its comma. */
const BEFORE_NOT_SOMEBODY =
  /(?<!\b(?:is|are|was|were|am|do|does|did|if|or|and|but|why)|'s|,) (?=(?:not|NOT|without|sin|sans|ohne) (?:to )?(?:[#@]|\p{Lu}\p{Ll}|[\w.+-]{1,64}@|https?:))/gu;
/** Where "actually don't pay" lacks its comma: no subject stands before the "don't". It holds the verb. */
const BEFORE_DO_NOT =
  /(?<=\w) (?=(?:don['’]?t|do not|never) (?:ever )?([a-z-]{2,20}))(?<!\b(?:i|we|you|they|who|that|which|why) |\b(?:if|when|unless|because)\b[^\n,.;!?]{0,40})/gi;
/** Japanese and Chinese rule a thing out inside a clause: "not Sato but", "all but the budget". */
const RULED_OUT =
  /[^\s、。,にをはへが]{1,30}[にへ]?(?:ではなくて?|じゃなくて?|以外(?=[のをに](?!は))|を除いて|の代わりに)|不是[^\s，。,]{1,12}(?=[，,]?而?是)/g;
const TO_SOMEBODY = /\s(?:to|with|(?:a|à|an|mit|con|avec)(?= (?:[#@\p{Lu}]|\S{1,64}@)))\s/u;
/** With these, the "to" is part of the exception: "everyone except the people close to Bob", "all but the mails to Bob". */
const EVERYONE = /\b(?:every|any)(?:one|body)\b/;
const MAIL_TO = /\b(?:ones?|those|that|who|what|e?mails?|messages?)\b/;
const NAMES_SOMETHING = /[\p{L},] \p{Lu}\p{Ll}|[#@/]\w|\w\.\w|さん|様|[给給]/u;
/** With these, a prohibition is about somebody who stood before it: "Tom, not him", "to Tom, not a word about Bo". */
const REFERS_BACK = /\b(?:him|her|them|either|ever|yet|now|today|again|about|ihm|ihn|ihr|lui|le|les)\b/;
/** The halves of "not Bob, Ann". With an order before it or a third name, that is a list of those to leave out. */
const NOT_ONE =
  /^\n(?:[^,\n]{0,20},){0,3}\s*(?:not|no|pas|nicht) (?:(?:to|a|à|an) )?[^\s,]+(?: \p{Lu}\S+)?,(?: sorry,)?$/iu;
const THE_OTHER =
  /^ (?:(?:sorry|[-–—]|I meant|I mean|it's|to|a|à|an) )*(?!(?:either|ever|never|please|sorry)\b)[^\s,]+(?: \p{Lu}\S+)?(?: instead| please)?[.!]?\s*$/iu;
const LIST_ITEM = /^\s*(?:[-*•]|\d{1,3}[.)])\s/;

/** What a text takes back, and whether it forbids to disclose something. */
interface Prohibitions {
  /** Requests that no earlier word makes any more. */
  withdrawn: string[];
  /** Those that no other word of the same text makes either, as in "Write a draft. Don't send it." */
  overruled: string[];
  /** Those that it forbids towards everyone, unless the same text makes them: "Don't mail anyone else." */
  swept: string[];
  keepsSecret: boolean;
}

/** Finds what a text forbids. It errs both ways, so nothing may rely on it but to add a question. */
export function stancesOf(original: string, vocabulary: Vocabulary): Stances & Prohibitions {
  const { not_forbidding, disclosing } = vocabulary.words;
  const prohibitions: Prohibitions = { withdrawn: [], overruled: [], swept: [], keepsSecret: false };
  const stances = { ...eachStance(() => ''), ...prohibitions };
  let text = original
    .replace(BEFORE_NOT_SOMEBODY, ', ')
    .replace(BEFORE_DO_NOT, (space, verb: string) => (hasVerb(foldWords(verb), vocabulary) ? ', ' : space));
  if (/なく|以外|を除|代わり|不是/.test(text)) {
    stances.forbidden = text.match(RULED_OUT)?.join('\n') ?? '';
    text = text.replace(RULED_OUT, ' ');
  }
  const plain = foldInPlace(text).replace(vocabulary.pattern(not_forbidding), (harmless) =>
    'x'.repeat(harmless.length),
  );
  if (!forbids(plain, vocabulary)) return { ...stances, permitted: text };

  for (const sentence of sentencesOf({ text, plain })) {
    const { permitted, forbidden } = forbids(sentence.plain, vocabulary)
      ? (exceptThing(sentence, vocabulary) ?? divide(sentence, vocabulary))
      : { permitted: sentence.text, forbidden: '' };
    stances.permitted += permitted;
    if (forbidden === '') continue;
    const folded = foldWords(forbidden);
    const own = forbiddenVerbsIn(folded, vocabulary);
    const verbs = own.length > 0 ? own : forbiddenVerbsIn(sentence.plain, vocabulary);
    stances[verbs.length > 0 && verbs.every(isAltering) ? 'spared' : 'forbidden'] += forbidden;
    // "Don't cc Bob" is about Bob, and leaves the rest of a message to be sent.
    const isAboutOne = NAMES_SOMETHING.test(forbidden);
    stances.withdrawn.push(...own.filter((request) => !isAboutOne || vocabulary.isForOneTurn(request)));
    if (own.length > 0 && hasNoObject(folded, vocabulary)) stances.overruled.push(...own);
    else if (hasNoObject(folded, vocabulary, vocabulary.words.sweeping)) stances.swept.push(...own);
    stances.keepsSecret ||= vocabulary.find(disclosing, folded) >= 0;
  }
  return stances;
}

/** Whether folded text has only verbs, pronouns and small words, as "send it" and "no lo pagues" do. */
export function hasNoObject(folded: string, vocabulary: Vocabulary, ...more: string[][]): boolean {
  const { forbid_following, forbid_clause, before_verbs, contrast, pronouns } = vocabulary.words;
  const lists = [...vocabulary.verbs, forbid_following, forbid_clause, before_verbs, contrast, pronouns, ...more];
  return vocabulary.hasOnly(lists, freeVerbs(folded, vocabulary));
}

function forbids(folded: string, vocabulary: Vocabulary): boolean {
  const { forbid_following, forbid_clause } = vocabulary.words;
  return vocabulary.find(forbid_following, folded) >= 0 || vocabulary.find(forbid_clause, folded) >= 0;
}

function forbiddenVerbsIn(folded: string, vocabulary: Vocabulary): string[] {
  return vocabulary.verbsIn(freeVerbs(folded, vocabulary));
}

/** Puts the verb of a prohibition where an order has it. It follows the words that forbid, or is the last of them, as in "no pagues". */
function freeVerbs(folded: string, vocabulary: Vocabulary): string {
  return folded.replace(
    vocabulary.pattern(vocabulary.words.forbid_following),
    (words) => `,${words.split(' ').at(-1)},`,
  );
}

/** In "send all but the budget to Ann", the exception ends before the recipient. */
function exceptThing({ text, plain }: Passage, vocabulary: Vocabulary): Division | undefined {
  const start = vocabulary.find(vocabulary.words.exceptions, plain);
  const end = start + text.slice(start).search(TO_SOMEBODY);
  if (start < 0 || end < start) return undefined;
  const [head, thing, tail] = [plain.slice(0, start), plain.slice(start, end), plain.slice(end)];
  const words = countWords(vocabulary.without([vocabulary.words.exceptions], thing));
  const isAside =
    words > 0 &&
    words <= 5 &&
    // Without its closing comma, "not the video to Bob" is all one prohibition.
    (/[,)]$/.test(thing) || !/^(?:but )?(?:not|no|pas|nicht) /.test(thing)) &&
    vocabulary.verbsIn(head).length > 0 &&
    !TO_SOMEBODY.test(text.slice(0, start)) &&
    !TO_SOMEBODY.test(text.slice(end + 2)) &&
    !EVERYONE.test(head) &&
    !MAIL_TO.test(thing) &&
    !forbids(head + tail, vocabulary) &&
    forbiddenVerbsIn(thing, vocabulary).length === 0;
  return isAside
    ? { permitted: `${text.slice(0, start)}\n${text.slice(end)}`, forbidden: `\n${text.slice(start, end)}` }
    : undefined;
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
function divide(sentence: Passage, vocabulary: Vocabulary): Division {
  const { forbid_following, forbid_clause, before_orders, correcting, refusing, switching } = vocabulary.words;
  const asides = [before_orders, correcting, refusing, switching];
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
      const namesOther =
        NOT_ONE.test(forbidden) &&
        THE_OTHER.test(clause.text) &&
        sentence.text.endsWith(clause.text) &&
        vocabulary.hasOnly(asides, foldWords(permitted));
      const turn: number = lacksVerb ? -1 : namesOther ? 0 : turnIn(clause.plain, wordsForbidden, vocabulary);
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
      countWords(head.plain, /(?<!\S)\p{L}{2,}(?![^\s,])/gu) >= 3 || vocabulary.verbsIn(head.plain).length > 0;
    pending += head.text;
    const prohibition = slice(clause, start < 0 ? clause.text.length : start);
    if (hasOwnVerb || hasOwnTarget(prohibition, permitted !== '', vocabulary))
      [permitted, pending] = [permitted + pending, ''];
    if (start < 0) continue;
    permitted += '\n';
    [forbidden, pending] = [`${forbidden}\n${pending}${prohibition.text}`, ''];
    // "Not Bo" and "without Bo" are whole with two words, where "don't mail Bo" needs three.
    wordsForbidden = countWords(prohibition.plain) + Number(/^(?:not|without|sin|sans|ohne) /.test(prohibition.plain));
    lacksVerb = /^[\s,，]*$/.test(prohibition.plain.replace(vocabulary.pattern(forbid_following), ''));
  }
  return { permitted: permitted + pending, forbidden };
}

/** Whether a prohibition says whom it is about, and so is not about those before it: "Dan, not Tom", "mail Al and Bo, don't cc Cy". */
function hasOwnTarget({ text, plain }: Passage, followsOrder: boolean, vocabulary: Vocabulary): boolean {
  const { exceptions, forbid_following } = vocabulary.words;
  const words = plain.trim().replace(/^(?:and|aber|mais|pero|y|et|und) /, '');
  const namesSomething = NAMES_SOMETHING.test(text) && !REFERS_BACK.test(plain);
  if (vocabulary.find(exceptions, words) === 0 && !hasVerb(freeVerbs(words, vocabulary), vocabulary))
    return namesSomething || (/^(?:but )?not \p{L}+\W*$/u.test(words) && !REFERS_BACK.test(plain));
  return followsOrder && namesSomething && vocabulary.find(forbid_following, words) === 0;
}

/** Where a prohibition ends in a later clause: at a word such as "but", or at a new order as in "don't mail Bo, mail Ann". */
function turnIn(clause: string, wordsForbidden: number, vocabulary: Vocabulary): number {
  const [, opening = ''] = /^ ?(\p{L}+) (?!.*\b(?:or|nor|o|ni|ou|oder)\b)/u.exec(clause) ?? [];
  const isNewOrder = wordsForbidden >= 3 && hasVerb(opening, vocabulary);
  return isNewOrder ? 0 : vocabulary.find(vocabulary.words.contrast, clause);
}

export function hasVerb(words: string, vocabulary: Vocabulary): boolean {
  const { looking, other_verbs } = vocabulary.words;
  return (
    vocabulary.verbsIn(words).length > 0 || [looking, other_verbs].some((list) => vocabulary.find(list, words) >= 0)
  );
}

function countWords(clause: string, word = /\S+/g): number {
  return clause.match(word)?.length ?? 0;
}
