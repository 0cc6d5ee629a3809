import { readable } from '../../targets/kinds/text.js';
import { hasVerb, stancesOf } from '../words/forbidding.js';
import { QUOTED } from '../words/pasted.js';
import { foldWords } from '../words/patterns.js';
import { smallWordsOf } from '../words/turns.js';
import type { Vocabulary } from '../words/vocabulary.js';
import type { Description, Said } from './notes.js';
import { digestsOf, singularOf, termsIn, withPlainTimes } from './terms.js';

/** An order stands before or after what was pasted. */
const END_CHARS = 1000;
const LONGEST_TITLE = 100;
const MOST_DESCRIPTIONS = 8;
/** With more terms than this, words describe nothing. */
const MOST_TERMS = 12;

const SENTENCE_END = /[\n;!?。]|\.(?!\w)|\b(?:because|so that)\b/;
/** As in "Is it a scam? Then delete it". */
const CONSEQUENCE = /\?\s+(?:then|in that case)\b/g;
const CLAUSE_END = /[,、]|\s[-–—]\s|\b(?:and|then|plus|und|et|y)\b|(?=\bbut\b)/;
/** A channel is a target of its own. */
const CHANNEL = /#[\p{L}][\p{L}\d_-]*|\S+ channel\b/gu;
const AFTER_NOUN = /\b(?:about|from|with|regarding|for|on|called|named|older\w*)\b/;
const SENDER = /\b(?:from|von|by) +([^\s~]+(?: [^\s~]+)?)|([^\s~]+)'s\b/g;
const NOTICE_FROM = /~(?<noun>mails?) from (?<sender>\p{L}+)(?!\S)/u;
const SENDER_NOTICE = /(?<!\S)(?<sender>\p{L}+) ~(?<noun>mails?)/u;
/** No item tells whom it went to. */
const RECIPIENT = /(?<=\b(?:e?mails?|messages?|sent)) to (?!~|the ~|trash|bin|deleted)/g;
const UNFIT = 'unfit';
const NOTHING: Description = { by: [], about: [UNFIT], judged: [] };

/** What a message orders to be deleted, what it is about, and what it says must stay. */
export function saidIn(agent: string, message: string, vocabulary: Vocabulary): Said {
  const { keeping, looking, narrating, declining, restricting, judgements, determiners, more, forbid_following } =
    vocabulary.words;
  const { conditions, courtesies } = vocabulary.words;
  const has = (list: string[], clause: string): boolean => vocabulary.find(list, clause) >= 0;
  const deleting = vocabulary.words.requests.delete?.words ?? [];
  const describe = (clause: string): Description => descriptionOf(agent, clause, vocabulary);
  const typed =
    message.length > 2 * END_CHARS ? `${message.slice(0, END_CHARS)}\n${message.slice(-END_CHARS)}` : message;
  const { permitted, spared, forbidden } = stancesOf(readable(withTitles(typed, vocabulary)), vocabulary);
  const sentences = foldWords(permitted).replace(CONSEQUENCE, '? if so,').split(SENTENCE_END);
  const isBrief = sentences.filter((sentence) => sentence.trim()).length === 1 && !permitted.includes('?');

  const doomed: Description[] = [];
  const kept = [spared];
  let isRestricted = false;
  let follows = true;
  let sought: Description | undefined;
  for (const sentence of sentences) {
    // "The newsletters too" and "the one from Bob" go on from an earlier order.
    let list: 'doomed' | 'kept' | undefined =
      isBrief && (has(more, sentence) || /^\W*(?:no\W+)?(?:just |only )?the\b/.test(sentence)) ? 'doomed' : undefined;
    const isConditional = has(conditions, vocabulary.without([courtesies], sentence));
    for (const clause of sentence.split(CLAUSE_END).map((each) => each.trim())) {
      const isOrder =
        has(declining, clause) || (has(deleting, clause) && vocabulary.requestsIn(clause).includes('list:delete'));
      follows &&= !isOrder;
      const goesOn =
        !isOrder &&
        !hasVerb(clause, vocabulary) &&
        !has(looking, clause) &&
        !has(narrating, vocabulary.without([more], clause));
      const isException = has(keeping, clause) || (goesOn && clause.startsWith('but '));
      isRestricted ||= !isOrder && !isException && has(restricting, vocabulary.without([courtesies], clause));
      list = isException ? 'kept' : isOrder ? 'doomed' : goesOn ? list : undefined;
      if (list === 'kept') kept.push(clause);
      if (!list && (has(looking, clause) || has(judgements, clause))) sought = describe(clause);
      if (list !== 'doomed') continue;

      const own = describe(clause);
      const last = doomed.at(-1);
      const asMails = withNoticesAsMails(clause, vocabulary);
      if (asMails !== clause && !isConditional) doomed.push(describe(asMails));
      if (isConditional) doomed.push(NOTHING);
      else if (isEmpty(own)) {
        if (isOrder && (own.points || own.several || own.position !== undefined))
          doomed.push(sought && !isEmpty(sought) ? { ...sought, several: own.several } : own);
        else if (own.position !== undefined) doomed.push(own);
      } else if (last && goesOn && vocabulary.find(determiners, clause) !== 0 && own.by.length === 0) {
        // As Ann is in "the mails from Bob and Ann".
        const shared = last.by.length > 0 ? { by: own.about, about: last.about } : {};
        doomed.push({ ...own, several: own.several ?? last.several }, ...(shared.by ? [{ ...last, ...shared }] : []));
      } else doomed.push(own);
    }
  }

  const staying = vocabulary.without(
    [keeping, forbid_following],
    foldWords([...kept, doomed.length > 0 ? forbidden : ''].join('\n')),
  );
  const { by, about, judged, position } = describe(staying);
  return {
    doomed: doomed.filter(({ several }) => follows || !(several && isRestricted)).slice(0, MOST_DESCRIPTIONS),
    follows,
    topic: describe(foldWords(permitted).replace(/\bnew\b/g, '')),
    kept: [...by, ...about, ...judged, ...(position === undefined ? [] : [UNFIT])],
  };
}

function isEmpty({ by, about, judged }: Description): boolean {
  return by.length + about.length + judged.length === 0;
}

/** "The Zoom notifications" and "the notifications from Zoom" as Zoom's mails. "Today" and "unread" are no senders. */
function withNoticesAsMails(clause: string, vocabulary: Vocabulary): string {
  const { notices, months, undescriptive, several, judgements } = vocabulary.words;
  const marked = clause.replace(vocabulary.pattern(notices), (noun) => (noun.endsWith('s') ? '~mails' : '~mail'));
  const found = NOTICE_FROM.exec(marked) ?? SENDER_NOTICE.exec(marked);
  const { sender, noun } = found?.groups ?? {};
  if (
    !found ||
    !sender ||
    vocabulary.hasOnly([...smallWordsOf(vocabulary), months, undescriptive, several, judgements], sender)
  )
    return clause;
  return marked.replace(found[0], `${sender}'s ${noun}`);
}

/** A short quotation is a title, and becomes one word. Any other is dropped. */
function withTitles(typed: string, vocabulary: Vocabulary): string {
  return typed.replace(QUOTED, (quote) =>
    quote.length <= LONGEST_TITLE ? ` _${termsIn(quote, vocabulary).join('_')} ` : '\n',
  );
}

function descriptionOf(agent: string, clause: string, vocabulary: Vocabulary): Description {
  const { words } = vocabulary;
  const has = (list: string[]): boolean => vocabulary.find(list, clause) >= 0;
  const blank = (text: string, list: string[]): string => text.replace(vocabulary.pattern(list), '~');
  const digests = (text: string): string[] => digestsOf(agent, termsIn(text, vocabulary));

  // A verb of several words may hold its object, as "take the lunch off" does.
  const object = withPlainTimes(clause.replace(CHANNEL, '~')).replace(
    vocabulary.pattern(words.requests.delete?.words ?? []),
    (verb) => verb.replace(/^\S+/, '~'),
  );
  const positions = [words.latest, words.ordinals];
  const lists = [words.declining, ...positions, words.several, words.demonstratives, words.undescriptive];
  const plain = object.replace(/\b(from|von|by) (?:the|my|our) /g, '$1 ').replace(RECIPIENT, ` ${UNFIT} `);
  const told = [words.looking, words.judgements, ...lists].reduce(blank, plain).replaceAll(' ~', '~');
  const by = digests([...told.matchAll(SENDER)].map(([, after, before]) => after ?? before).join(' '));
  const about = digests(told.replace(SENDER, ' ').replace(/\b(?:from|von|by)\b/g, ' '));
  const judged = digests(blank(plain, words.looking).match(vocabulary.pattern(words.judgements))?.join(' ') ?? '');

  // In "Bob's mail about the invoices", only the first part tells how many.
  const [head = ''] = object.replace(/\S+'s\b/g, '').split(AFTER_NOUN);
  const noun = lists.reduce(blank, head).match(/\p{L}+(?=[\s~]*$)/u)?.[0] ?? '';
  const isPlural = singularOf(noun) !== noun && !/_/.test(head);
  const ordinal = words.ordinals.indexOf(clause.match(vocabulary.pattern(words.ordinals))?.[0] ?? '');
  const position = has(words.latest) ? 'latest' : ordinal < 0 ? undefined : ordinal;
  if (by.length + about.length + judged.length > MOST_TERMS) return NOTHING;
  return {
    by,
    about,
    judged,
    ...((isPlural || vocabulary.find(words.several, clause.split(AFTER_NOUN)[0] ?? '') >= 0) && { several: true }),
    ...((has(words.demonstratives) || has(words.several)) && { points: true }),
    ...(position !== undefined && { position }),
  };
}
