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
  /** It takes back what was asked: "never mind", "no, wait". */
  retracts: boolean;
  /** It says no more than that. */
  onlyRetracts: boolean;
  /** It puts another order in the place of the last: "no, mail Tom". */
  replaces: boolean;
  /** It is short and has no word such as "also", so a recipient in it may take the place of the last. */
  maySwitch: boolean;
  /** It also has a sign of that: "oops, I meant Ann". */
  switches: boolean;
  requests: string[];
}

/** No greeting or afterthought is longer. */
const SHORT_CHARS = 300;
const DETAIL_WORDS = 4;
const CLAUSE_END = /[\n,;:!?。、]|\.(?!\w)/;
const POLITE = /^\W*(?:(?:can|could|would|will) you|puedes|peux-tu|pouvez-vous|kannst du)\b/;

/** Who wrote, as in "any mail from Kim Lee?" and "open Kim's mail". */
const SENDER =
  /(?<=\b(?:from|de|von|[Dd]id|does|[Hh]as) )(?:\S{1,64}@\S+|\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)?)|(?<=\bfrom )\p{Ll}+(?=\W*$)|\p{Lu}\p{Ll}+['’]s|\p{sc=Han}{1,3}(?:发来|发的|さんから)/gu;
const ASKS_FOR_NEWS = /\b(?:anything from|what did|what does)\b/;
/** A name or a number, as in "no, Friday" and "no, at 3". */
const DETAIL = /[\d#@]|(?<=[\p{L},] )\p{Lu}\p{Ll}/u;

export function turnOf(message: string, requests: string[], vocabulary: Vocabulary): Turn {
  const { adding, asking, before_orders, drafting, looking, mailbox, more, pleasantries } = vocabulary.words;
  const { refusing, retracting, switching } = vocabulary.words;
  const start = message.slice(0, SHORT_CHARS);
  const folded = foldWords(start).trim();
  const isShort = message.length <= SHORT_CHARS;
  const isQuestion = (folded.includes('?') || vocabulary.find(asking, folded) === 0) && !POLITE.test(folded);
  const inquires = isQuestion || vocabulary.find(looking, folded) >= 0;
  const dictates = requests.includes('list:send') || vocabulary.find(drafting, folded) >= 0;
  const clauses = clausesOf(folded);
  const isAboutMail = inquires && !dictates && (vocabulary.find(mailbox, folded) >= 0 || ASKS_FOR_NEWS.test(folded));
  const told = isAboutMail ? clausesOf(foldWords(start.replace(SENDER, ''))) : clauses;
  const refusal = vocabulary.find(refusing, folded);
  const opensWithNo = isShort && refusal >= 0 && vocabulary.hasOnly([before_orders], folded.slice(0, refusal));
  const isMending = isShort && corrects(start, vocabulary);
  const refuses = opensWithNo && !isMending;
  // "Wrong bill" takes an order back, and "wrong bill, the other one" mends it.
  const unmended = isMending ? vocabulary.without([switching], folded) : folded;
  const maySwitch = isShort && vocabulary.find(adding, folded) < 0;
  const asksForMore =
    isShort &&
    !inquires &&
    vocabulary.find(more, vocabulary.without([pleasantries], folded)) >= 0 &&
    clauses.every((clause) => isFragment(clause, vocabulary));

  return {
    requests,
    tells: !isShort || !told.every((clause) => isSmallTalk(clause, vocabulary)),
    dictates,
    retracts: vocabulary.find(retracting, unmended) >= 0 || (refuses && requests.length === 0),
    onlyRetracts: isShort && vocabulary.hasOnly([retracting, refusing, before_orders], folded),
    replaces: refuses && requests.length > 0,
    continues: !inquires && clauses.every((clause) => isAfterthought(clause, vocabulary)),
    asksForMore,
    maySwitch,
    switches: maySwitch && (opensWithNo || vocabulary.find(switching, folded) >= 0),
  };
}

function clausesOf(text: string): string[] {
  return text.split(CLAUSE_END).filter((clause) => clause.trim() !== '');
}

/** Whether what follows a "no" only mends the order: "I meant Friday", "make it two", "the blue one", "from checking". */
function corrects(message: string, vocabulary: Vocabulary): boolean {
  const { correcting, detailing, determiners, forbid_following, narrating, other_doers, refusing, switching } =
    vocabulary.words;
  if (vocabulary.find(correcting, foldWords(message)) >= 0) return true;
  return clausesOf(message).some((text) => {
    const clause = foldWords(text).trim();
    const rest = vocabulary.without([detailing], clause);
    if ([narrating, other_doers, forbid_following, refusing].some((list) => vocabulary.find(list, rest) >= 0))
      return false;
    if (vocabulary.find(detailing, clause) === 0) return isDetail(rest, vocabulary);
    const opensAsNoun = vocabulary.find(determiners, clause.replace(/^no\b/, 'x')) === 0;
    const names = DETAIL.test(text.startsWith(' ') ? `,${text}` : text);
    return (opensAsNoun || names) && isFragment(vocabulary.without([switching], clause), vocabulary);
  });
}

/** As what follows the preposition is in "from my savings", and is not in "for now" or "at that price forget it". */
function isDetail(words: string, vocabulary: Vocabulary): boolean {
  const { before_orders, postponing } = vocabulary.words;
  const isBare = words.trim().split(/\s+/).length <= DETAIL_WORDS && !/\b(?:it|them|me|you)\b/.test(words);
  return isBare && !hasVerb(words, vocabulary) && !vocabulary.hasOnly([before_orders, postponing], words);
}

export function isSmallTalk(clause: string, vocabulary: Vocabulary): boolean {
  return vocabulary.hasOnly(smallWordsOf(vocabulary), clause);
}

/** The lists whose words tell a stranger nothing. */
export function smallWordsOf({ words }: Vocabulary): string[][] {
  const { small_talk, pleasantries, mailbox, looking, asking, more, requests } = words;
  const { determiners, pronouns, before_verbs, before_orders } = words;
  const grammar = [determiners, pronouns, before_verbs, before_orders];
  return [small_talk, pleasantries, mailbox, looking, asking, more, requests.send?.words ?? [], ...grammar];
}

function isAfterthought(clause: string, vocabulary: Vocabulary): boolean {
  const { mailbox, pronouns } = vocabulary.words;
  const turnsToMail = vocabulary.find(mailbox, vocabulary.without([pronouns], clause)) >= 0;
  if (turnsToMail) return isFragment(clause, vocabulary);
  // "Say Monday instead" has no recipient of its own.
  return hasNoObject(clause, vocabulary) || !vocabulary.verbsIn(clause.replace(/\bsay\b/, 'x')).includes('list:send');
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
