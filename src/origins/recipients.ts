import type { Store } from '../store/store.js';
import { readable } from '../targets/kinds/text.js';
import { eventsAmong, type Stamp } from './intake.js';
import { valuesByName } from './row-names.js';
import { Mentions, type Said } from './said.js';
import { stancesOf } from './words/forbidding.js';
import { nameKeysIn } from './words/name-keys.js';
import { voicesOf } from './words/pasted.js';
import { foldWords } from './words/patterns.js';
import { onlyAddresses, recipientsIn } from './words/recipients.js';
import { clausesIn, sentencesIn } from './words/sentences.js';
import type { Vocabulary } from './words/vocabulary.js';

const ORDER_CHARS = 2000;
const SWAP = /\b(?:swap|replace)( .{1,80}?) (?:for|with|by)( .+)/i;
/** In "pay Bob from savings", only Bob gets anything. */
const ORIGIN = /\b(?:from|desde|depuis|vom|von)(?: (?:my|the|our))? [^\s,]+/g;

/** Finds the people and channels in a session's texts. */
export class Recipients {
  constructor(
    private readonly store: Store,
    private readonly stamp: Stamp,
    private readonly vocabulary: Vocabulary,
    private readonly partyIds: string[],
  ) {}

  async areListed(names: string[]): Promise<boolean> {
    for (const name of names) if ((await this.#listedIn(`, ${name}`)).length === 0) return false;
    return names.length > 0;
  }

  /** The keys in a text that name a contact, or a person or channel that a result has listed. */
  async #listedIn(text: string): Promise<string[]> {
    const { store, stamp, vocabulary, partyIds } = this;
    const kinds = ['email', 'channel', ...partyIds.map((space) => `id:${space}`)];
    const keys = [...nameKeysIn(text, vocabulary)];
    return [...(await valuesByName(store, stamp, kinds, keys, stamp.lineage.scopes)).keys()];
  }

  /**
   * After "oops, I meant Ann", forbids those whom the order went to until then. "Not Bob, Ann" has said whom it rules out.
   *
   * @param earlier The events of that order.
   */
  async replace(earlier: string[], correction: string, { mentions }: Said): Promise<void> {
    const { vocabulary } = this;
    const [, swapped, swappedFor] = SWAP.exec(correction) ?? [];
    const { permitted, forbidden } = stancesOf(swappedFor ?? correction, vocabulary);
    const clauses = sentencesIn(permitted).flatMap(clausesIn);
    const addressing = clauses.filter((clause) => onlyAddresses(clause, vocabulary)).join(',');
    if (!(await this.#hasAny(addressing)) || (await this.#hasAny(forbidden))) return;

    // Without their signs, since "I mean Priya Shah" and "priya@acme.example" say "Priya" again.
    const kept = new Mentions(this.stamp.agent, vocabulary).read(addressing);
    const keptNames = new Set([
      ...Array.from(kept.names, (key) => key.slice(1)),
      ...foldWords(addressing).split(/\P{L}+/u),
    ]);
    for (const order of swapped ? [swapped] : await this.#textsOf(earlier)) {
      const { keys, names } = await this.#in(order);
      for (const key of keys) if (!kept.keys.has(key)) mentions.forbidden.keys.add(key);
      for (const key of names) if (!keptNames.has(key.slice(1))) mentions.forbidden.names.add(key);
    }
  }

  async #textsOf(ids: string[]): Promise<string[]> {
    const events = await this.store.all(eventsAmong({ ids }));
    return events.map(({ text }) => voicesOf(readable(text?.slice(0, ORDER_CHARS) ?? ''), this.vocabulary).typed);
  }

  async #hasAny(text: string): Promise<boolean> {
    const { keys, names } = await this.#in(text);
    return keys.size + names.size > 0;
  }

  async #in(whole: string): Promise<Mentions> {
    const text = whole.replace(ORIGIN, '\n');
    const found = new Mentions(this.stamp.agent, this.vocabulary);
    for (const recipient of recipientsIn(text, this.vocabulary)) found.read(recipient, `, ${recipient}`);
    for (const key of await this.#listedIn(text)) found.names.add(key);
    return found;
  }
}
