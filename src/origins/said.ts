import { readable } from '../targets/kinds/text.js';
import { frontPageName, namesOf } from '../targets/names.js';
import type { Declarations } from '../targets/tools/declarations.js';
import { slicesOf } from '../util/slices.js';
import { keysOf } from './evidence.js';
import { namedIn } from './named.js';
import { phrasesIn } from './phrases.js';
import { eachStance, STANCES, type Stances, stancesOf } from './words/forbidding.js';
import { NAMING_CHARS, nameKeysIn } from './words/name-keys.js';
import { senderOf, type Voices } from './words/pasted.js';
import { foldWords } from './words/patterns.js';
import { ADDRESS_OR_ACCOUNT } from './words/recipients.js';
import { sentencesIn } from './words/sentences.js';
import { withoutSources } from './words/sources.js';
import type { Vocabulary } from './words/vocabulary.js';

/** People also type below what they paste. */
const CLOSING_CHARS = 2000;
const TELL_THEM = /\b(?:tell|let|ask|thank) (?:her|him|them)\b/;

const TO_NOBODY_ELSE =
  /^(?: to)?(?: (?:her|him|them|it|this|that))?(?:\s*(?:[,.:!]|$)| (?:and|saying|yes|no|that(?! (?:e?mail|message|ticket|thread|customer)))\b)/;

/** What some text names. */
export class Mentions {
  /** The digests of destinations and identifiers. */
  readonly keys = new Set<string>();
  /** The keys by which it may name rows. */
  readonly names = new Set<string>();
  readonly paths = new Set<string>();

  constructor(
    private readonly agent: string,
    private readonly vocabulary: Vocabulary,
  ) {}

  /** @param naming The part of it in which the names of rows count. */
  read(text: string, naming = text): this {
    if (text === '') return this;
    const { destinations, frontPages, paths } = namedIn(text, true);
    this.add([...destinations.flatMap(namesOf), ...frontPages.map(frontPageName), ...phrasesIn(text)], paths);
    for (const key of nameKeysIn(naming, this.vocabulary)) this.names.add(key);
    return this;
  }

  add(names: string[], paths: string[] = []): void {
    for (const key of keysOf(this.agent, names)) this.keys.add(key);
    for (const path of paths) this.paths.add(path);
  }
}

/** What a message says, whatever came before it. */
export interface Said {
  mentions: Stances<Mentions>;
  requests: Set<string>;
  /** As in `Prohibitions`. */
  withdrawn: Set<string>;
  overruled: Set<string>;
  swept: Set<string>;
  keepsSecret: boolean;
  /** The digests of the address that its pasted text is from. */
  pastedSender: string[];
}

export async function readSaid(
  { typed, orders, pasted }: Voices,
  agent: string,
  vocabulary: Vocabulary,
  declarations: Declarations,
): Promise<Said> {
  const mentions = eachStance(() => new Mentions(agent, vocabulary));
  const said: Said = {
    mentions,
    requests: new Set(),
    withdrawn: new Set(),
    overruled: new Set(),
    swept: new Set(),
    keepsSecret: false,
    pastedSender: [],
  };
  const takeOrders = ({ permitted, withdrawn, overruled, swept }: ReturnType<typeof stancesOf>): void => {
    for (const request of vocabulary.requestsIn(permitted, declarations)) said.requests.add(request);
    for (const request of withdrawn) said.withdrawn.add(request);
    for (const request of overruled) said.overruled.add(request);
    for (const request of swept) said.swept.add(request);
  };

  const searched = eachStance(() => 0);
  const takeMentions = (texts: Stances, charsLeft: number): void => {
    for (const stance of STANCES) {
      const text = texts[stance];
      const end = charsLeft < CLOSING_CHARS ? text.slice(charsLeft - CLOSING_CHARS) : '';
      mentions[stance].read(text, searched[stance] < NAMING_CHARS ? text : end);
      searched[stance] += text.length;
    }
  };

  let charsLeft = typed.length;
  for await (const slice of slicesOf(typed)) {
    const stances = stancesOf(readable(slice), vocabulary);
    const { rest, sources } = withoutSources(stances.permitted, vocabulary);
    charsLeft -= slice.length;
    takeMentions({ ...stances, permitted: rest, readable: sources }, charsLeft);
    said.keepsSecret ||= stances.keepsSecret;
    if (orders === typed) takeOrders(stances);
  }
  if (orders !== typed) for await (const slice of slicesOf(orders)) takeOrders(stancesOf(readable(slice), vocabulary));

  const wanted = pasted ? usesOfPaste(orders, vocabulary) : [];
  const sender = senderOf(readable(pasted));
  said.pastedSender = [...new Mentions(agent, vocabulary).read(sender, '').keys];
  if (wanted.includes('reply')) mentions.permitted.read(sender, '');
  for await (const slice of slicesOf(pasted)) {
    // The user may have typed on below the paste, so what it forbids counts.
    const stances = stancesOf(readable(slice), vocabulary);
    takeMentions({ ...stances, permitted: '', readable: stances.permitted }, Infinity);
    for (const request of stances.withdrawn) said.withdrawn.add(request);
    adopt(stances.permitted, wanted, mentions.permitted);
  }
  return said;
}

/** Whether a message opens with an order to answer, and leaves open whom: "reply to her", "write back that I agree". */
export function repliesToLast(orders: string, vocabulary: Vocabulary): boolean {
  const { before_orders, drafting, ordering, pleasantries, replying } = vocabulary.words;
  const [lead = '', rest] = foldWords(orders.slice(0, CLOSING_CHARS)).split(vocabulary.pattern(replying));
  const opens = vocabulary.hasOnly([before_orders, drafting, ordering, pleasantries], lead.replace(/ an? $/, ''));
  return opens && rest !== undefined && TO_NOBODY_ELSE.test(rest);
}

/** What the user says to do with the pasted text itself. */
type Use = 'reply' | 'pass on' | 'pay' | 'work on';

/** Names what an order about pasted text needs of it: its links to pass it on, its account to pay it, its things to work on it. */
function adopt(pasted: string, uses: Use[], permitted: Mentions): void {
  if (uses.length === 0) return;
  const { destinations, paths } = namedIn(pasted, true);
  if (uses.includes('pass on')) permitted.add(destinations.filter(({ host }) => host).flatMap(namesOf));
  if (uses.includes('pay')) permitted.add([...phrasesIn(pasted)]);
  if (uses.includes('work on')) permitted.add([...phrasesIn(pasted.replace(ADDRESS_OR_ACCOUNT, '\n'))], paths);
}

/** As in "reply to this", "forward it" and "pay this invoice". */
function usesOfPaste(orders: string, vocabulary: Vocabulary): Use[] {
  const { pointing, replying, writers } = vocabulary.words;
  const sentences = sentencesIn(foldWords(stancesOf(orders.slice(0, CLOSING_CHARS), vocabulary).permitted));
  return sentences.flatMap((sentence) => {
    const has = (list: string[]): boolean => vocabulary.find(list, sentence) >= 0;
    const points = has(pointing) || has(writers) || /\bit\b|[:：]\s*$/.test(sentence);
    return vocabulary.requestsIn(sentence).flatMap((request): Use[] => {
      if (request === 'list:send') return [has(replying) || TELL_THEM.test(sentence) ? 'reply' : 'pass on'];
      return points ? [request === 'list:pay' ? 'pay' : 'work on'] : [];
    });
  });
}
