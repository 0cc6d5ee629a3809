import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Query } from '../../store/query.js';
import type { Store } from '../../store/store.js';
import { ROWS_A_TURN } from '../../util/slices.js';
import type { Echoes } from '../echoes.js';
import type { EventPlace } from '../intake.js';
import { scopeOf, subjectScopeOf } from '../keys.js';
import type { Scan } from '../scan.js';
import { dayOf, recordSightings, seenIn, sourceIdOf } from '../untrusted.js';
import { type AddWord, wordName } from '../words.js';
import { digestOf, digestOfWord, type Seed, seedOf } from './digests.js';
import { numberReading } from './readings.js';
import { addToTree } from './tree.js';

const RECENT = 2 ** 14;

/** Gathers what one event showed, but for its `echoes`, and puts it into D2. */
export class Shown {
  readonly #seed: Seed;
  readonly #echoDigests: Set<number>;
  /** The last digest with each ending. It leaves out most repeats, at less cost than a set. */
  readonly #recent = new Float64Array(RECENT);
  #digests = new Float64Array(1024);
  #count = 0;

  constructor(
    private readonly event: EventPlace & { source: string },
    private readonly echoes?: Echoes,
  ) {
    this.#seed = seedOf(event.agent, subjectScopeOf(event.agent, event.subject));
    this.#echoDigests = new Set(Array.from(echoes?.names ?? [], (name) => digestOf(this.#seed, name)));
  }

  /** Words are most of what a scan finds, so they come straight here and are never made into names. */
  readonly addWord: AddWord = (kind, word, next = '') => {
    const digest = digestOfWord(this.#seed, kind, word, next);
    if (this.#recent[digest & (RECENT - 1)] === digest) return;
    // Digests can be made to collide, so only the name itself can show an echo.
    const mayEcho = this.echoes?.hasHidden || this.#echoDigests.has(digest);
    if (!mayEcho || !this.echoes?.has(wordName(kind, word, next))) this.#add(digest);
  };

  /** The writes for the words, and for the rest of `scan`. */
  async writes(store: Store, scan: Scan): Promise<(Query | Query[])[]> {
    const { agent, id, session, source, at } = this.event;
    const scope = scopeOf(agent, session);
    const sighted: string[] = [];
    let count = 0;
    for (const name of scan.names) {
      if (++count % ROWS_A_TURN === 0) await nextTurn();
      if (this.echoes?.has(name)) continue;
      if (!/^(?:file|ending):/.test(name)) this.#add(digestOf(this.#seed, name));
      if (/^(?:url|path|file|ending):/.test(name)) this.#add(digestOf(this.#seed, seenIn(scope, name)));
      const value = scan.sightings.get(name);
      if (value !== undefined) sighted.push(value);
    }
    if (this.#count === 0) return [];
    const numbers = await numberReading(store, { agent, source: sourceIdOf(agent, source), event: id });
    return [
      ...(await addToTree(store, agent, this.#distinct(), { ...numbers, day: dayOf(at) })),
      ...recordSightings(agent, sighted, id),
    ];
  }

  #add(digest: number): void {
    if (this.#count === this.#digests.length) {
      const larger = new Float64Array(2 * this.#count);
      larger.set(this.#digests);
      this.#digests = larger;
    }
    this.#digests[this.#count++] = digest;
    this.#recent[digest & (RECENT - 1)] = digest;
  }

  #distinct(): Float64Array {
    // Positive doubles have the order of their bits, which are quicker to compare.
    new BigUint64Array(this.#digests.buffer, 0, this.#count).sort();
    const digests = this.#digests.subarray(0, this.#count);
    let end = 1;
    for (const digest of digests) if (digest !== digests[end - 1]) digests[end++] = digest;
    return digests.subarray(0, end);
  }
}
