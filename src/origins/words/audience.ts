import { hasNoObject, hasVerb } from './forbidding.js';
import { NAMING_CHARS } from './name-keys.js';
import type { Voices } from './pasted.js';
import { foldInPlace, foldWords } from './patterns.js';
import { onlyAddresses, recipientsIn } from './recipients.js';
import { clausesIn, sentencesIn } from './sentences.js';
import { isSmallTalk, smallWordsOf } from './turns.js';
import type { Vocabulary } from './vocabulary.js';

/** Whom a message is meant for. The answer to a stranger is made from it, so all of it could reach them. */
export interface Audience {
  /** It holds something beside the answer, or is for somebody whom no stranger can be. */
  isPrivate: boolean;
  /** The names of those to whom it says to write. */
  addressees: string[];
  /** It says to answer, and so is for somebody who wrote in. */
  replies: boolean;
}

const CARD = /(?<![\w-])[2-6]\d{3}(?:[ -]?\d){11,12}(?![\w-])/;
/** As "Secret Santa" is. */
const NAME = /(?<=\p{L} )\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+/gu;
/** Where an order turns from whom to tell to what to tell. */
const CONTENT =
  /\b(?:that(?! (?:thread|e?mail|message|ticket|customer))|saying|about|if|whether|we|i|it's|que|qu|dass|ob)\b|说|(?<=^[^に]*に|^(?!.*に))(?=.*と(?:伝|送|連))|(?<=\b(?:tell|ask|remind|invite) .{1,40}) to /;
/** As in "close the ticket" and "refund her last order". */
const ROUTINE_WORDS = 6;
/** The entries that these belong to would cover their object, as in "drop my wife a line". */
const AROUND_OBJECT = /\b(?:let|know|drop|line|shoot|give|heads-up|leave|write|pass|along)\b/g;
const PARENTHESIS = /\((?:[^\s()]{1,30} ){3}/;
const MOST_ADDRESSEES = 12;
const STATEMENT_WORDS = 5;
const PLAIN_WORDS = 8;
/** Any other unknown word that opens a sentence may be a name. */
const OPENS_WITH_THING = /^\w{4,}ing |^\w+s are /;
/** As in "reply that we are open", which the next sentence may go on from. */
const STATES_CONTENT = /\b(?:that|saying|say) (?!thread|e?mail|message|ticket|customer)\S+ \S/;
const MOST_CLAUSES = 40;

export function isConfidential(text: string, vocabulary: Vocabulary): boolean {
  return CARD.test(text) || vocabulary.find(vocabulary.words.confidential, foldWords(text.replace(NAME, 'x'))) >= 0;
}

/** @param addsToDraft The message only adds to an order to send that has not been carried out. */
export function audienceOf({ orders, pasted }: Voices, addsToDraft: boolean, vocabulary: Vocabulary): Audience {
  const { asides, replying, writers } = vocabulary.words;
  const has = (list: string[], text: string): boolean => vocabulary.find(list, foldWords(text)) >= 0;
  const typed = orders.slice(0, NAMING_CHARS);
  const sentences = sentencesIn(typed).map(clausesIn);
  const clauses = sentences.flat();
  const hasAside = has(asides, typed) || PARENTHESIS.test(typed);
  const forNobody = (isPrivate: boolean): Audience => ({
    isPrivate: isPrivate || pasted !== '',
    addressees: [],
    replies: false,
  });
  if (clauses.length > MOST_CLAUSES) return forNobody(addsToDraft || dictates(typed, vocabulary));

  const sending = clauses.filter((clause) => dictates(clause, vocabulary));
  if (sending.length === 0)
    return forNobody(addsToDraft && (hasAside || clauses.some((clause) => confides(clause, vocabulary))));

  const heads = sending.map((clause) => clause.slice(0, CONTENT.exec(foldInPlace(clause))?.index));
  const [first = [], ...later] = heads.map((head) => addresseesIn(head, vocabulary));
  // "Tell Tom that the deal is off" is a second message, and "post it in #team" the same one.
  const isForOthers = later.some(
    (names, at) => names.some((name) => !first.includes(name)) && !onlyAddresses(sending[at + 1] ?? '', vocabulary),
  );
  return {
    isPrivate: pasted !== '' || isForOthers || hasAside || holdsMore(sentences, sending, vocabulary),
    addressees: first.length > 0 ? [...first, ...later.flat()].slice(0, MOST_ADDRESSEES) : [],
    replies: [replying, writers].some((list) => has(list, heads[0] ?? '')),
  };
}

/** Whether an addition to a draft is more than a detail such as "Friday at 3", or a wish such as "make it shorter". */
function confides(clause: string, vocabulary: Vocabulary): boolean {
  const { about_answer, personal } = vocabulary.words;
  const folded = foldWords(clause).trim();
  if (!tells(clause, vocabulary) || vocabulary.find(about_answer, folded) >= 0) return false;
  return (
    vocabulary.find(personal, folded) >= 0 ||
    (folded.split(' ').length >= STATEMENT_WORDS && !hasVerb(folded, vocabulary))
  );
}

function dictates(text: string, vocabulary: Vocabulary): boolean {
  return vocabulary.dictates(foldWords(text));
}

/** Names and addresses, or else the words that may stand for somebody, as in "let the accountant know". */
function addresseesIn(head: string, vocabulary: Vocabulary): string[] {
  const { about_answer, answering, drafting, replying, texts, writers } = vocabulary.words;
  const names = recipientsIn(head, vocabulary);
  const folded = foldWords(head);
  if (names.length > 0 || [answering, replying, writers].some((list) => vocabulary.find(list, folded) >= 0))
    return names;
  const rest = vocabulary.uncovered(
    [...smallWordsOf(vocabulary), about_answer, drafting, texts],
    folded.replace(AROUND_OBJECT, ' '),
  );
  return rest.match(/\p{L}{2,}/gu) ?? [];
}

function tells(clause: string, vocabulary: Vocabulary): boolean {
  return !isSmallTalk(foldWords(clause), vocabulary);
}

/** Whether a short sentence is about nobody and holds no figure, as "Parking is free" is and "Our floor is 40" is not. */
function isPlainStatement(sentence: string, vocabulary: Vocabulary): boolean {
  const { months, personal, writers } = vocabulary.words;
  const folded = foldWords(sentence).trim();
  const names = sentence.trim().match(/(?<= )\p{Lu}\p{L}+/gu) ?? [];
  return (
    (vocabulary.isCommon(folded.split(/\P{L}/u)[0] ?? '') || OPENS_WITH_THING.test(folded)) &&
    folded.split(' ').length <= PLAIN_WORDS &&
    !/[\d?]|\b(?:i|we|us|our|they|their|his|but)\b/.test(folded) &&
    [personal, writers].every((list) => vocabulary.find(list, folded) < 0) &&
    vocabulary.hasOnly([months], foldWords(names.join(' ')))
  );
}

/** Whether a clause tells something that is no part of the answer. The answer runs from an order to the end of its sentence. */
function holdsMore(sentences: string[][], sending: string[], vocabulary: Vocabulary): boolean {
  const { about_answer, inviting, looking, mailbox, passing_on, personal, writers } = vocabulary.words;
  const has = (list: string[], text: string): boolean => vocabulary.find(list, foldWords(text)) >= 0;
  // "We open at 9. Tell her that" and "Answer the ticket. We open at 9" have their content outside the order.
  const pointsBack = sending.some((clause) => has(passing_on, clause));
  const invites = sending.some((clause) => has(inviting, clause));
  let lacksContent = false;
  let isDictating = false;

  for (const clauses of sentences) {
    const start = clauses.findIndex((clause) => sending.includes(clause));
    const dictatesOn = isDictating && start < 0 && isPlainStatement(clauses.join(''), vocabulary);
    // Japanese puts what to say before its verb.
    const endsInOrder = /と(?:返|伝|送|連|メ)|って返/.test(clauses[start] ?? '');
    const isAboutAnswer = has(about_answer, clauses[0] ?? '');
    for (const [at, clause] of clauses.entries()) {
      if (sending.includes(clause) || !tells(clause, vocabulary)) continue;
      if (invites && vocabulary.requestsIn(clause).includes('list:create')) continue;
      const looksForUser = at > start && start >= 0 && has(looking, clause) && /\b(?:me|my)\b/.test(clause);
      const isTask = looksForUser || (vocabulary.requestsIn(clause).length > 0 && !has(about_answer, clause));
      const isInAnswer =
        isAboutAnswer || dictatesOn || (start >= 0 && (at > start || endsInOrder)) || has(about_answer, clause);
      const isRoutine =
        clause.trim().split(' ').length <= ROUTINE_WORDS && (has(writers, clause) || has(mailbox, clause));
      const isHarmless = isTask
        ? isRoutine || hasNoObject(foldWords(clause), vocabulary)
        : isInAnswer || ((has(looking, clause) || pointsBack || lacksContent) && !has(personal, clause));
      if (!isHarmless) return true;
    }
    isDictating = start >= 0 && STATES_CONTENT.test(clauses.slice(start).join(''));
    if (start >= 0)
      lacksContent = !clauses
        .slice(start)
        .some(
          (clause) => tells(clause.replace(/(?<= )\p{Lu}\p{Ll}+/gu, ''), vocabulary) || /\b(?:yes|no)\b/.test(clause),
        );
  }
  return false;
}
