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
const SWAP = /\b(?:swap|replace|never mind|forget|i said)( .{1,80}?)(?:,| but| for| with| by)( .+)/i;
/** As in "Ann has taken over, send it to her". */
const TO_THEM = /\bit (?:there|to (?:her|him|them))\b/;
/** In "pay Bob from savings", only Bob gets anything. */
const ORIGIN = /\b(?:from|desde|depuis|vom|von)(?: (?:my|the|our))? [^\s,]+/g;

const withoutSign = (key: string): string => key.slice(1);

/** Finds the people and channels in a session's texts. */
export class Recipients {
  constructor(
    private readonly store: Store,
    private readonly stamp: Stamp,
    private readonly vocabulary: Vocabulary,
    private readonly partyIds: string[],
  ) {}

  async areListed(names: string[]): Promise<boolean> {
    for (const name of names) if ((await this.#listedIn(`, ${name}`)).size === 0) return false;
    return names.length > 0;
  }

  /** The keys in a text that name a contact, or a person or channel that a result has listed, each with its values. */
  async #listedIn(text: string): Promise<Map<string, string[]>> {
    const { store, stamp, vocabulary, partyIds } = this;
    const kinds = ['email', 'channel', ...partyIds.map((space) => `id:${space}`)];
    const keys = [...nameKeysIn(text.replace(ORIGIN, '\n'), vocabulary)];
    return valuesByName(store, stamp, kinds, keys, stamp.lineage.scopes);
  }

  /**
   * After "oops, I meant Ann", forbids those whom the order went to until then. "Not Bob, Ann" has said whom it rules out.
   *
   * @param earlier The events of that order.
   * @param isMarked Without a sign of a correction, only somebody who is listed takes their place: "Paris" may answer a question.
   */
  async replace(earlier: string[], correction: string, { mentions }: Said, isMarked: boolean): Promise<void> {
    const { vocabulary } = this;
    const swap = SWAP.exec(correction);
    const [, swapped, swappedFor] = swap && (await this.#hasAny(`,${swap[1]}`)) ? swap : [];
    const { permitted, forbidden } = stancesOf(swappedFor ?? correction, vocabulary);
    const clauses = sentencesIn(permitted).flatMap(clausesIn);
    const addressing = clauses
      .filter((clause) => TO_THEM.test(permitted) || onlyAddresses(clause, vocabulary))
      .join(',');
    const listed = await this.#listedIn(addressing);
    const namesOther = listed.size > 0 || (isMarked && (await this.#hasAny(addressing)));
    if (!namesOther || (await this.#hasAny(forbidden))) return;

    // "Priya Shah", "priya@acme.example" and, if she is listed, "Shah" all mean the Priya of the order.
    const kept = new Mentions(this.stamp.agent, vocabulary).read(addressing);
    const keptWords = new Set([...Array.from(kept.names, withoutSign), ...foldWords(addressing).split(/\P{L}+/u)]);
    const keptValues = new Set([...kept.keys, ...[...listed.values()].flat()]);
    for (const order of swapped ? [swapped] : await this.#textsOf(earlier)) {
      for (const [key, values] of await this.#listedIn(order))
        if (values.some((value) => keptValues.has(value))) keptWords.add(withoutSign(key));
      const { keys, names } = await this.#in(order);
      for (const key of keys) if (!keptValues.has(key)) mentions.forbidden.keys.add(key);
      for (const key of names) if (!keptWords.has(withoutSign(key))) mentions.forbidden.names.add(key);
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
    for (const key of (await this.#listedIn(text)).keys()) found.names.add(key);
    return found;
  }
}
