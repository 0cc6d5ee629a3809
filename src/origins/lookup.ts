import type { Source } from '../schema/event.js';
import type { Destination, Target } from '../schema/target.js';
import type { Results, Store } from '../store/store.js';
import { entryOf } from '../util/maps.js';
import { toIso } from '../util/time.js';
import { DELEGATED, evidenceAmong, SESSION_MEMORY } from './evidence.js';
import { type Key, keyOf, scopeOf } from './keys.js';
import { findInD2, type LookupNames, lookupNamesOf } from './lookup-names.js';
import { untrustedAmong } from './untrusted.js';

export interface FoundOrigins {
  /** Empty if nothing is known of the value. */
  origins: string[];
  /** The first untrusted content that held it. */
  source?: Source | undefined;
  /** An earlier use of it is on record, so this one need not be. */
  noted: boolean;
}

type Queries = [ReturnType<typeof evidenceAmong>, ReturnType<typeof untrustedAmong>];

export function hasTrustedOrigin(origins: readonly string[]): boolean {
  return origins.includes('user') || origins.includes('trusted');
}

/**
 * What is known about a batch of one agent's targets: say what you `want`, run the `queries`, `learn` their
 * rows, then ask for `originsOf`. A `lineage` is a session and its parents.
 */
export class OriginLookup {
  readonly #keys = new Map<string, Key>();
  readonly #scopes = new Map<string, string>();
  readonly #wantedKeys = new Set<string>();
  readonly #wantedDigests = new Set<number>();
  readonly #evidence = new Map<string, string[]>();
  readonly #untrusted = new Map<number, Source>();

  constructor(private readonly agent: string) {}

  want({ own, runs, above, inD2, words, site }: LookupNames, lineage: string[]): void {
    const scopes = this.#scopesOf(lineage);
    for (const name of [...own, ...runs, ...above]) {
      const { long } = this.#keyOf(name);
      this.#wantedKeys.add(long);
      for (const scope of scopes) this.#wantedKeys.add(scope + long);
    }
    if (site) this.#wantedKeys.add(this.#keyOf(site.host).long);
    const near = site ? [...site.pages, site.host, site.linked] : [];
    for (const name of [...inD2, ...words.flat(), ...near]) this.#wantedDigests.add(this.#keyOf(name).short);
  }

  queries(now: number): Queries {
    return [
      evidenceAmong({ keys: [...this.#wantedKeys], now }),
      untrustedAmong({ agent: this.agent, digests: [...this.#wantedDigests] }),
    ];
  }

  learn(...[evidence, untrusted]: Results<Queries>): void {
    for (const { key, origin } of evidence) entryOf(this.#evidence, key, (): string[] => []).push(origin);
    for (const { mark, id, session, at, source } of untrusted)
      this.#untrusted.set(mark, { id, session, at: toIso(at), name: source });
  }

  /** Takes in what a message of the user's named, and the store does not hold yet. */
  learnFromUser({ session, at }: { session: string; at: number }, keys: string[], now: number): void {
    const [prefix, origin] = at + SESSION_MEMORY > now ? [scopeOf(this.agent, session), 'user'] : ['', 'earlier'];
    this.learn(
      keys.map((key) => ({ key: prefix + key, origin })),
      [],
    );
  }

  /** Gives nothing for a bare host in text that D2 has never linked to, which is no link. */
  originsOf({ bareHost }: Pick<Target, 'bareHost'>, names: LookupNames, lineage: string[]): FoundOrigins | undefined {
    if (bareHost && !(names.site && this.#sourceOf(names.site.linked))) return undefined;
    const scopes = this.#scopesOf(lineage);
    const originsOf = (name: string): string[] => this.#originsOf(name, scopes);
    const found = new Set(names.own.flatMap(originsOf));
    const [firstRun = [], ...otherRuns] = names.runs.map(originsOf);
    for (const origin of firstRun) if (otherRuns.every((run) => run.includes(origin))) found.add(origin);
    for (const origin of names.above.flatMap(originsOf)) if (hasTrustedOrigin([origin])) found.add(origin);

    const noted = found.delete(DELEGATED) || found.has('agent');
    const isTrusted = hasTrustedOrigin([...found]);
    if (isTrusted) found.delete('earlier');
    const source = found.has('agent')
      ? undefined
      : (this.#seenIn(names) ?? (isTrusted ? undefined : this.#seenNear(names)));
    if (source) found.add('untrusted');
    return { origins: [...found], source, noted };
  }

  #seenIn(names: LookupNames): Source | undefined {
    const sources = findInD2(names, (name) => this.#sourceOf(name)).sort((a, b) => (a.id < b.id ? -1 : 1));
    // A phrase is no older than the newest of its words.
    return names.words.length > 1 ? sources.at(-1) : sources[0];
  }

  #seenNear({ site }: LookupNames): Source | undefined {
    if (!site) return undefined;
    const below = site.pages.map((page) => this.#sourceOf(page)).findLast((source) => source !== undefined);
    const hostIsKnown = this.#originsOf(site.host, []).length > 0;
    return below ?? (hostIsKnown ? undefined : this.#sourceOf(site.host));
  }

  #originsOf(name: string, scopes: string[]): string[] {
    const { long } = this.#keyOf(name);
    return ['', ...scopes].flatMap((scope) => this.#evidence.get(scope + long) ?? []);
  }

  #sourceOf(name: string): Source | undefined {
    return this.#untrusted.get(this.#keyOf(name).short);
  }

  #scopesOf(lineage: string[]): string[] {
    return lineage.map((session) => entryOf(this.#scopes, session, () => scopeOf(this.agent, session)));
  }

  #keyOf(name: string): Key {
    return entryOf(this.#keys, name, () => keyOf(this.agent, name));
  }
}

/** The origins of some targets in a session and its parents, outside a check. */
export async function findOrigins(
  store: Store,
  agent: string,
  targets: (Destination & Pick<Target, 'effect' | 'bareHost'>)[],
  lineage: string[],
  now: number,
): Promise<(FoundOrigins | undefined)[]> {
  const lookup = new OriginLookup(agent);
  const wanted = targets.map((target) => ({ target, names: lookupNamesOf(target, target.effect) }));
  for (const { names } of wanted) lookup.want(names, lineage);
  lookup.learn(...(await store.read(lookup.queries(now))));
  return wanted.map(({ target, names }) => lookup.originsOf(target, names, lineage));
}
