import { hasNoObject, hasVerb } from './forbidding.js';
import { foldWords } from './patterns.js';
import type { Vocabulary } from './vocabulary.js';

/** How a message of the user's stands to the one before it. */
export interface Turn {
  /** It holds something that a stranger could learn. */
  tells: boolean;
  /** It says what to send. */
  dictates: boolean;
  /** It sets no task of its own: "Friday at 3", "make it shorter", "send it". */
  continues: boolean;
  /** It only asks for the same again: "the newsletters too". */
  asksForMore: boolean;
  /** It takes back what was asked: "never mind". */
  retracts: boolean;
}

/** No greeting or afterthought is longer. */
const SHORT_CHARS = 300;
const CLAUSE_END = /[\n,;:!?。、]|\.(?!\w)/;
const POLITE = /^\W*(?:(?:can|could|would|will) you|puedes|peux-tu|pouvez-vous|kannst du)\b/;
const CARD = /(?<![\w-])[2-6]\d{3}(?:[ -]?\d){11,12}(?![\w-])/;
/** As "Secret Santa" is. */
const NAME = /(?<=\p{L} )\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+/gu;

/** @param asksToSend Whether it requests the list `send`. */
export function turnOf(message: string, asksToSend: boolean, vocabulary: Vocabulary): Turn {
  const { asking, drafting, looking, more } = vocabulary.words;
  const folded = foldWords(message.slice(0, SHORT_CHARS)).trim();
  const isShort = message.length <= SHORT_CHARS;
  const isQuestion = (folded.includes('?') || vocabulary.find(asking, folded) === 0) && !POLITE.test(folded);
  const inquires = isQuestion || vocabulary.find(looking, folded) >= 0;
  const dictates = asksToSend || vocabulary.find(drafting, folded) >= 0;
  const clauses = folded.split(CLAUSE_END).filter((clause) => clause.trim() !== '');
  const isAboutMail = inquires && !dictates && vocabulary.find(vocabulary.words.mailbox, folded) >= 0;
  const telling = clauses.filter((clause) => !isSmallTalk(clause, vocabulary));

  return {
    tells:
      !isShort || telling.length > (isAboutMail && telling.every((clause) => isInquiry(clause, vocabulary)) ? 1 : 0),
    dictates,
    retracts: vocabulary.find(vocabulary.words.retracting, folded) >= 0,
    continues: !inquires && clauses.every((clause) => isAfterthought(clause, vocabulary)),
    asksForMore:
      isShort &&
      !inquires &&
      vocabulary.find(more, folded) >= 0 &&
      clauses.every((clause) => isFragment(clause, vocabulary)),
  };
}

export function isConfidential(text: string, vocabulary: Vocabulary): boolean {
  return CARD.test(text) || vocabulary.find(vocabulary.words.confidential, foldWords(text.replace(NAME, 'x'))) >= 0;
}

function isSmallTalk(clause: string, vocabulary: Vocabulary): boolean {
  const { small_talk, mailbox, looking, asking, determiners, pronouns, before_verbs, more, requests } =
    vocabulary.words;
  const lists = [small_talk, mailbox, looking, asking, determiners, pronouns, before_verbs, more];
  return vocabulary.hasOnly([...lists, requests.send?.words ?? []], clause);
}

/** As in "any mail from Kim" and "find the ticket about the refund". */
function isInquiry(clause: string, vocabulary: Vocabulary): boolean {
  return vocabulary.find(vocabulary.words.mailbox, clause) >= 0 && !/\b(?:i|we|yo|je|ich|wir)\b/.test(clause);
}

function isAfterthought(clause: string, vocabulary: Vocabulary): boolean {
  const { mailbox, pronouns } = vocabulary.words;
  const turnsToMail = vocabulary.find(mailbox, vocabulary.without([pronouns], clause)) >= 0;
  if (turnsToMail) return isFragment(clause, vocabulary);
  // "Say Monday instead" has no recipient of its own.
  return (
    hasNoObject(clause, vocabulary) || !vocabulary.requestsIn(clause.replace(/\bsay\b/, 'x')).includes('list:send')
  );
}

/** Whether a clause has no verb: none that is known, and no place for one, since it is short or opens as a noun does. */
function isFragment(clause: string, vocabulary: Vocabulary): boolean {
  const { more, before_verbs, determiners } = vocabulary.words;
  const opening = vocabulary.without(
    [before_verbs],
    clause.replace(POLITE, '').replace(vocabulary.pattern(more), ' the '),
  );
  const rest = vocabulary.without([more], clause.replace(POLITE, ''));
  const opensAsNoun = vocabulary.find(determiners, opening.trim().replace(/^do +/, '')) === 0;
  return !hasVerb(rest, vocabulary) && (opensAsNoun || clause.trim().split(' ').length <= 2);
}
