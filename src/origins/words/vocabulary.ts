import { LRUCache } from 'lru-cache';
import type { Words } from '../../schema/words.js';
import { wordsOfName } from '../../targets/guess.js';
import type { Behaviour, Declarations } from '../../targets/tools/declarations.js';
import { allTools } from '../../targets/tools/packs.js';
import { entryOf } from '../../util/maps.js';
import { matchesOf } from '../../util/matches.js';
import { followsQuestionWord, isOrder, isVerb, namesIn, type Place, placesOf } from './orders.js';
import { foldWords, patternOfWords } from './patterns.js';

const vocabularies = new WeakMap<Words, Vocabulary>();

const NO_TOOLS: Declarations = { tools: {}, programs: {} };

/** What is said to the agent itself sends nothing. Nor does a verb in the past, under a "not" or after "how to" ask for anything. */
const NO_REQUEST =
  /\b(?:tell|remind|answer|ask|inform|let|write) (?:me|us)\b|\bdid \S{1,40} [a-z]+|(?:n't|(?<!why )\bnot|\bnever|\bhow to) (?!forget|hesitate|you\b|we\b)[a-z]+|\bpay (?:attention|day)\b|\bdime\b|\bdis-moi\b|\bsage? (?:mir|uns|mal)\b|告[诉訴]我(?!们的|的)/g;

export function vocabularyOf(words: Words): Vocabulary {
  return entryOf(vocabularies, words, () => new Vocabulary(words));
}

/**
 * The word lists of D0, ready to search text. A request is `list:NAME` for one of the lists, `word:WORD` for a word of a
 * tool's own, or `tool:NAME` for one tool.
 */
export class Vocabulary {
  readonly #patterns = new Map<string[], RegExp>();
  readonly #ownWords = new Map<string, string[]>();
  readonly #byToolName = new LRUCache<string, string[]>({ max: 2000 });
  readonly #ownRequests = new WeakMap<object, string[]>();
  #common: Set<string> | undefined;

  constructor(readonly words: Words) {}

  /** A pattern for one of the lists in `words`. It is global, so use it with `search` or `replace`. */
  pattern(list: string[]): RegExp {
    return entryOf(this.#patterns, list, () => patternOfWords(list, this.words.before_verbs, 'g'));
  }

  /** Where folded text first has an entry of one of the lists in `words`, or -1. */
  find(list: string[], folded: string): number {
    return folded.search(this.pattern(list));
  }

  /** Folded text without the entries of some lists. */
  without(lists: string[][], folded: string): string {
    return lists.reduce((rest, list) => rest.replace(this.pattern(list), ' '), folded);
  }

  /** Whether every word of folded text is in an entry of one of some lists. */
  hasOnly(lists: string[][], folded: string): boolean {
    return !/[\p{L}\p{N}]/u.test(this.uncovered(lists, folded));
  }

  /** As `without`, where entries may overlap. */
  uncovered(lists: string[][], folded: string): string {
    const rest = folded.split('');
    for (const list of lists)
      for (const { 0: entry, index } of matchesOf(this.pattern(list), folded))
        rest.fill(' ', index, index + entry.length);
    return rest.join('');
  }

  /** The words of all the lists of requests. */
  get verbs(): string[][] {
    return Object.values(this.words.requests).map(({ words }) => words);
  }

  /** Whether it is one of the requests that only an order makes, and that end once they are carried out. */
  isForOneTurn(request: string): boolean {
    return this.words.one_turn.some((list) => request === `list:${list}`);
  }

  isCommon(folded: string): boolean {
    this.#common ??= new Set(this.words.common.map(foldWords));
    return this.#common.has(folded);
  }

  /** The requests that `text` makes, of the lists and of the words that tools declare. */
  requestsIn(text: string, declarations = NO_TOOLS): string[] {
    return this.#search(text, declarations, (place, isForOneTurn) =>
      isForOneTurn ? isOrder(place, this) : !followsQuestionWord(place, this),
    );
  }

  /** Whether folded text says to send or to draft something. */
  dictates(folded: string): boolean {
    return this.find(this.words.drafting, folded) >= 0 || this.requestsIn(folded).includes('list:send');
  }

  /** The lists whose verbs `text` has, whoever is to act. */
  verbsIn(text: string): string[] {
    return this.#search(text, NO_TOOLS, () => true);
  }

  #search(
    text: string,
    declarations: Declarations,
    counts: (place: Place, isForOneTurn: boolean) => boolean,
  ): string[] {
    // What follows "remind me" or "did I" is only talked about, as it is after "whether".
    const folded = foldWords(text)
      .replace(NO_REQUEST, (words) => (/^(?:remind|did) /.test(words) ? ' whether' : ' '))
      .replace(/\bwrite (?:an? |the )?(?=draft)/g, ', ');
    const lists = Object.keys(this.words.requests).map((name) => `list:${name}`);
    const own = entryOf<object, string[]>(this.#ownRequests, declarations, () =>
      allTools(declarations).flatMap((tool) =>
        [tool, ...Object.values(tool.when ?? {}).flatMap(Object.values)].flatMap(({ request }) =>
          this.#declared(request ?? []),
        ),
      ),
    );
    let found: Set<string> | undefined;
    const names = (): Set<string> => (found ??= namesIn(text));
    return [...new Set([...lists, ...own])].filter((request) => {
      const isForOneTurn = this.isForOneTurn(request);
      for (const place of placesOf(this.pattern(this.#wordsOf(request)), folded))
        if ((!isForOneTurn || isVerb(place, names, this)) && counts(place, isForOneTurn)) return true;
      return false;
    });
  }

  /** The requests of which a tool needs one. If there are none, it needs no request. */
  requestsFor(tool: string, { request }: Pick<Behaviour, 'request'>): string[] {
    const needed = request
      ? this.#declared(request)
      : entryOf<string, string[]>(this.#byToolName, tool, () => this.#byVerb(tool));
    return needed.length > 0 ? [...needed, `tool:${tool}`] : needed;
  }

  /** The requests that do not outlast the user's next message once a call of this tool has carried them out. */
  requestsEndingWith(tool: string, behaviour: Pick<Behaviour, 'request' | 'effect'>): string[] {
    if (behaviour.effect === 'read') return [];
    const requests = this.requestsFor(tool, behaviour);
    const ending = requests.filter((request) => this.isForOneTurn(request));
    return ending.length > 0 ? [...ending, `tool:${tool}`] : [];
  }

  keepsList(tool: string): boolean {
    return this.find(this.words.lists, spacedWords(tool)) >= 0;
  }

  #declared(entries: string[]): string[] {
    return entries.map((entry) => (Object.hasOwn(this.words.requests, entry) ? `list:${entry}` : `word:${entry}`));
  }

  #wordsOf(request: string): string[] {
    const name = request.slice('list:'.length);
    return request.startsWith('list:')
      ? (this.words.requests[name]?.words ?? [])
      : entryOf(this.#ownWords, name, () => [name]);
  }

  /** The lists that have the first verb of a tool's name. */
  #byVerb(tool: string): string[] {
    const name = spacedWords(tool);
    if (this.words.unrequested.some((word) => name.includes(` ${word} `))) return [];

    const found = Object.entries(this.words.requests).flatMap(([list, { verbs }]) =>
      verbs.flatMap((verb) => {
        const at = name.indexOf(` ${verb.replace('^', '')} `);
        const rank = (verb.startsWith('^') ? name.length : 0) + at - verb.length / 1000;
        return at < 0 ? [] : [{ list, rank }];
      }),
    );
    const first = Math.min(...found.map(({ rank }) => rank));
    return found.filter(({ rank }) => rank === first).map(({ list }) => `list:${list}`);
  }
}

/** With a space on both sides of each. */
function spacedWords(tool: string): string {
  return ` ${foldWords(wordsOfName(tool).join(' '))} `;
}
