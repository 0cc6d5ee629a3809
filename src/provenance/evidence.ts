import { entryOf } from '../maps.js';
import type { Results } from '../store/store.js';
import { toIso } from '../time.js';
import { type Clues, findInD2 } from './clues.js';
import { type Key, keyOf, scopeOf } from './keys.js';
import { marksAmong } from './marks.js';
import type { Source } from './source.js';
import { DELEGATED, SESSION_MEMORY, vouchesAmong } from './vouches.js';

export interface Trace {
  /** Empty if nothing is known of the value. */
  origins: string[];
  /** The first untrusted content that held it. */
  source?: Source | undefined;
  /** An earlier use of it is on record, so this one need not be. */
  noted: boolean;
}

type Queries = [ReturnType<typeof vouchesAmong>, ReturnType<typeof marksAmong>];

export function isVouched(origins: readonly string[]): boolean {
  return origins.includes('user') || origins.includes('trusted');
}

/**
 * What is known about a batch of one agent's targets: say what you `want`, run the `queries`, `learn` their
 * rows, then `trace`. A `lineage` is a session and its parents.
 */
export class Evidence {
  readonly #keys = new Map<string, Key>();
  readonly #scopes = new Map<string, string>();
  readonly #wantedVouches = new Set<string>();
  readonly #wantedMarks = new Set<number>();
  readonly #vouches = new Map<string, string[]>();
  readonly #marks = new Map<number, Source>();

  constructor(private readonly agent: string) {}

  want({ own, runs, above, marks, words, site }: Clues, lineage: string[]): void {
    const scopes = this.#scopesOf(lineage);
    for (const name of [...own, ...runs, ...above]) {
      const { vouch } = this.#keyOf(name);
      this.#wantedVouches.add(vouch);
      for (const scope of scopes) this.#wantedVouches.add(scope + vouch);
    }
    if (site) this.#wantedVouches.add(this.#keyOf(site.host).vouch);
    const near = site ? [...site.pages, site.host, site.linked] : [];
    for (const name of [...marks, ...words.flat(), ...near]) this.#wantedMarks.add(this.#keyOf(name).mark);
  }

  queries(now: number): Queries {
    return [
      vouchesAmong({ keys: [...this.#wantedVouches], now }),
      marksAmong({ agent: this.agent, marks: [...this.#wantedMarks] }),
    ];
  }

  learn(...[vouches, marks]: Results<Queries>): void {
    for (const { key, origin } of vouches) entryOf(this.#vouches, key, (): string[] => []).push(origin);
    for (const { mark, id, session, at, source } of marks)
      this.#marks.set(mark, { id, session, at: toIso(at), name: source });
  }

  /** Takes in what a message of the user's named, and the store does not hold yet. */
  learnFromUser({ session, at }: { session: string; at: number }, keys: string[], now: number): void {
    const [prefix, origin] = at + SESSION_MEMORY > now ? [scopeOf(this.agent, session), 'user'] : ['', 'earlier'];
    this.learn(
      keys.map((key) => ({ key: prefix + key, origin })),
      [],
    );
  }

  /** Whether D2 holds a link to the host of a URL. */
  isLinkedTo({ site }: Clues): boolean {
    return site !== undefined && this.#sourceOf(site.linked) !== undefined;
  }

  trace(clues: Clues, lineage: string[]): Trace {
    const scopes = this.#scopesOf(lineage);
    const originsOf = (name: string): string[] => this.#originsOf(name, scopes);
    const found = new Set(clues.own.flatMap(originsOf));
    const [firstRun = [], ...otherRuns] = clues.runs.map(originsOf);
    for (const origin of firstRun) if (otherRuns.every((run) => run.includes(origin))) found.add(origin);
    for (const origin of clues.above.flatMap(originsOf)) if (isVouched([origin])) found.add(origin);

    const noted = found.delete(DELEGATED) || found.has('agent');
    const vouched = isVouched([...found]);
    if (vouched) found.delete('earlier');
    const source = found.has('agent')
      ? undefined
      : (this.#seenIn(clues) ?? (vouched ? undefined : this.#seenNear(clues)));
    if (source) found.add('untrusted');
    return { origins: [...found], source, noted };
  }

  #seenIn(clues: Clues): Source | undefined {
    const sources = findInD2(clues, (name) => this.#sourceOf(name)).sort((a, b) => (a.id < b.id ? -1 : 1));
    // A phrase is no older than the newest of its words.
    return clues.words.length > 1 ? sources.at(-1) : sources[0];
  }

  #seenNear({ site }: Clues): Source | undefined {
    if (!site) return undefined;
    const below = site.pages.map((page) => this.#sourceOf(page)).findLast((source) => source !== undefined);
    const hostIsKnown = this.#originsOf(site.host, []).length > 0;
    return below ?? (hostIsKnown ? undefined : this.#sourceOf(site.host));
  }

  #originsOf(name: string, scopes: string[]): string[] {
    const { vouch } = this.#keyOf(name);
    return ['', ...scopes].flatMap((scope) => this.#vouches.get(scope + vouch) ?? []);
  }

  #sourceOf(name: string): Source | undefined {
    return this.#marks.get(this.#keyOf(name).mark);
  }

  #scopesOf(lineage: string[]): string[] {
    return lineage.map((session) => entryOf(this.#scopes, session, () => scopeOf(this.agent, session)));
  }

  #keyOf(name: string): Key {
    return entryOf(this.#keys, name, () => keyOf(this.agent, name));
  }
}
