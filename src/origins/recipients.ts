import type { Store } from '../store/store.js';
import { readable } from '../targets/kinds/text.js';
import { eventsAmong, type Stamp } from './intake.js';
import { valuesByName } from './row-names.js';
import { Mentions, type Said } from './said.js';
import { stancesOf } from './words/forbidding.js';
import { nameKeysIn } from './words/name-keys.js';
import { voicesOf } from './words/pasted.js';
import { recipientsIn } from './words/recipients.js';
import type { Vocabulary } from './words/vocabulary.js';

const ORDER_CHARS = 2000;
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

  /** The keys in a text that name a contact, or a person or channel that a result has listed. */
  async listedIn(text: string): Promise<string[]> {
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
    const { permitted, forbidden } = stancesOf(correction, this.vocabulary);
    if (!(await this.#hasAny(permitted)) || (await this.#hasAny(forbidden))) return;
    for (const { text } of await this.store.all(eventsAmong({ ids: earlier }))) {
      const { typed } = voicesOf(readable(text?.slice(0, ORDER_CHARS) ?? ''), this.vocabulary);
      const replaced = await this.#in(typed);
      for (const part of ['keys', 'names'] as const)
        for (const key of replaced[part]) if (!mentions.permitted[part].has(key)) mentions.forbidden[part].add(key);
    }
  }

  async #hasAny(text: string): Promise<boolean> {
    const { keys, names } = await this.#in(text);
    return keys.size + names.size > 0;
  }

  async #in(whole: string): Promise<Mentions> {
    const text = whole.replace(ORIGIN, '\n');
    const found = new Mentions(this.stamp.agent, this.vocabulary);
    for (const recipient of recipientsIn(text, this.vocabulary)) found.read(recipient, `, ${recipient}`);
    for (const key of await this.listedIn(text)) found.names.add(key);
    return found;
  }
}
