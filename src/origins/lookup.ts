import type { Source } from '../schema/event.js';
import type { Destination, Target } from '../schema/target.js';
import type { Results, Store } from '../store/store.js';
import { entryOf } from '../util/maps.js';
import { type Clock, toIso } from '../util/time.js';
import { authorIn } from './authors.js';
import { evidenceAmong, type Moment } from './evidence.js';
import { type Key, keyOf, scopeOf, subjectScopeOf } from './keys.js';
import type { Lineage } from './lineages.js';
import { findInD2, type LookupNames, lookupNamesOf } from './lookup-names.js';
import {
  FORBIDDEN,
  hasKnownOrigin,
  hasTrustedOrigin,
  LINKED,
  LISTED,
  MAY_BE_READ,
  PLANTED,
  SPARED,
  TIED,
  WRITTEN,
} from './origin-names.js';
import { withoutScheme } from './scan.js';
import { SeenLookup, type Showing } from './seen/lookup.js';
import { SESSION_MEMORY } from './session-state.js';
import { type Naming, SessionView } from './session-view.js';
import { sessionsAmong } from './sessions.js';
import { dayOf, seenIn, untrustedAmong } from './untrusted.js';
export interface FoundOrigins {
  /** Empty if nothing is known of the value. */
  origins: string[];
  /** The first untrusted content that held it. */
  source?: Source | undefined;
  /** An earlier use of it is on record, so this one need not be. */
  noted: boolean;
  /** What the user's words make of its row. */
  naming?: Naming | undefined;
  /** It is `user` or `trusted` by what was said in this session, and not only by a signed record. */
  namedHere?: boolean;
  /** The user's words forbid it. */
  forbidden?: boolean;
  /** D2 showed this very URL or path in this session. */
  shownHere?: boolean;
  /** It lies below a page that the user named. */
  onNamedSite?: boolean;
  /** A page on its own host links to it, and the user has named that host. */
  linkedOnKnownHost?: boolean;
  /** The proven authors of the texts that hold it, by `partyOf`. */
  authors?: string[];
}

/** What the user signed holds for every subject. So does what the model wrote, which can only keep a value from being trusted. */
const SHARED_BY_SUBJECTS = new Set(['trusted', LISTED, PLANTED, WRITTEN]);

type Queries = [
  ReturnType<typeof evidenceAmong>,
  ReturnType<typeof untrustedAmong>,
  ...ReturnType<SeenLookup['queries']>,
];

/** What is known about some of one agent's values: say what you `want`, run the `queries`, `learn` their rows, then ask for `originsOf`. */
export class OriginLookup {
  readonly #keys = new Map<string, Key>();
  readonly #wantedKeys = new Set<string>();
  readonly #wantedDigests = new Set<number>();
  readonly #evidence = new Map<string, string[]>();
  readonly #untrusted = new Map<number, Omit<Showing, 'sourceId'>>();
  readonly #seen: SeenLookup;
  readonly #since: number;

  /** @param retention How long D2 keeps what was only read. */
  constructor(
    store: Store,
    private readonly agent: string,
    private readonly now: number,
    retention: number,
  ) {
    this.#since = dayOf(now - retention);
    this.#seen = new SeenLookup(store, agent, this.#since);
  }

  want({ own, runs, above, loose, inD2, words, site, local }: LookupNames, lineage: Lineage): void {
    const { scopes, subjectScope } = lineage;
    for (const name of [...own, ...runs, ...above, ...loose, ...(site ? [site.url, ...site.pages] : [])])
      this.wantEvidence(name, lineage);
    if (site) this.wantEvidence(site.host, { scopes: [], subjectScope });

    const near = site ? [...site.pages.map(withoutScheme), site.host, site.linked] : [];
    const here = scopes.flatMap((scope) => local.map((name) => seenIn(scope, name)));
    for (const name of [...inD2, ...words.flat(), ...near, ...here]) {
      this.#wantedDigests.add(this.#keyOf(subjectScope + name).short);
      this.#seen.want(subjectScope, name);
    }
  }

  wantEvidence(name: string, { scopes, subjectScope }: Pick<Lineage, 'scopes' | 'subjectScope'>): void {
    const { long } = this.#keyOf(name);
    for (const scope of ['', subjectScope, ...scopes]) this.#wantedKeys.add(scope + long);
  }

  /** The reads for all that is wanted and not yet fetched. */
  queries(): Queries {
    const [keys, digests] = [[...this.#wantedKeys], [...this.#wantedDigests]];
    this.#wantedKeys.clear();
    this.#wantedDigests.clear();
    return [
      evidenceAmong({ keys, now: this.now }),
      untrustedAmong({ digests, since: this.#since }),
      ...this.#seen.queries(),
    ];
  }

  /** It reads again if the agent has read something new that bears on what is wanted. */
  learn(...[evidence, untrusted, changes, readings]: Results<Queries>): Promise<void> {
    this.#learnEvidence(evidence);
    for (const row of untrusted) this.#untrusted.set(row.digest, row);
    this.#seen.learn(changes, readings);
    return this.#seen.complete();
  }

  #learnEvidence(evidence: { key: string; origin: string }[]): void {
    for (const { key, origin } of evidence) entryOf(this.#evidence, key, (): string[] => []).push(origin);
  }

  /** The proven authors of the texts that hold any value that was looked up, by `partyOf`. */
  get authors(): Set<string> {
    return new Set([...this.#evidence.values()].flat().flatMap((origin) => authorIn(origin) ?? []));
  }

  /** Takes in what a message of the user's named, and the store does not hold yet. */
  learnFromUser({ agent, session, subject, at }: Moment, keys: string[]): void {
    const isRecent = at + SESSION_MEMORY > this.now;
    const [prefix, origin] = isRecent ? [scopeOf(agent, session), 'user'] : [subjectScopeOf(agent, subject), 'earlier'];
    this.#learnEvidence(keys.map((key) => ({ key: prefix + key, origin })));
  }

  /** All that is stored under a name, for every session and for those in `view`. A listed row that the user named is `trusted`. */
  evidenceFor(name: string, view: SessionView, heedsSpared = true): string[] {
    const { long } = this.#keyOf(name);
    const found: string[] = [];
    const { scopes, subjectScope } = view.lineage;
    for (const scope of [...scopes, subjectScope]) {
      // A yes in a child session outweighs a prohibition in its parent.
      const isNamed = found.includes('user');
      for (const origin of this.#evidence.get(scope + long) ?? [])
        if (!isNamed || (origin !== FORBIDDEN && origin !== SPARED)) found.push(origin);
    }
    if (subjectScope)
      found.push(...(this.#evidence.get(long) ?? []).filter((origin) => SHARED_BY_SUBJECTS.has(origin)));
    const naming = found.includes(LISTED) ? view.namingOf(long) : undefined;
    if (naming) found.push(naming.tied ? TIED : 'trusted');
    return heedsSpared && found.includes(SPARED) ? [...found, FORBIDDEN] : found;
  }

  /** Gives nothing for a tentative target that is none: a bare host that D2 has never linked to, or a word that is not D2's alone. */
  originsOf(
    { tentative, sender }: Pick<Target, 'tentative' | 'sender'>,
    names: LookupNames,
    view: SessionView,
  ): FoundOrigins | undefined {
    const { site } = names;
    if (tentative && site && !this.#sourceOf(site.linked, view)) return undefined;
    const under = (name: string): string[] => this.evidenceFor(name, view, names.heedsSpared);

    const found = new Set(names.own.flatMap(under));
    const [firstRun = [], ...otherRuns] = names.runs.map(under);
    for (const origin of firstRun) if (otherRuns.every((run) => run.includes(origin))) found.add(origin);
    if (site && under(site.url).includes(LINKED)) found.add(LINKED);

    if (names.isRead && found.has(MAY_BE_READ)) found.add('user');

    const here = this.#seenHere(names, view);
    const seen = found.has('agent') ? undefined : this.#seenIn(names, view, here);
    // To be in the user's contacts does not make an address the user's.
    if (tentative && !site && (!seen || hasKnownOrigin([...found].filter((origin) => !sender || origin !== LISTED))))
      return undefined;
    if (!seen) for (const origin of names.loose.flatMap(under)) found.add(origin);
    const isNamedItself = found.has('user');
    for (const origin of this.#inherited(names, view, seen !== undefined))
      if (origin !== FORBIDDEN || !isNamedItself) found.add(origin);

    const forbidden = found.has(FORBIDDEN);
    if (forbidden) for (const origin of ['user', 'trusted']) found.delete(origin);
    const isTrusted = found.has('user') || found.has('trusted');
    if (isTrusted) for (const origin of ['earlier', LISTED, TIED]) found.delete(origin);
    const source = seen ?? (isTrusted || found.has('agent') ? undefined : this.#seenNear(names, view));
    if (source) found.add('untrusted');

    const stored = [...found];
    const naming = names.own.map((name) => view.namingOf(this.#keyOf(name).long)).find((each) => each !== undefined);
    return {
      origins: stored.filter((origin) => origin !== WRITTEN && !origin.startsWith('@')),
      source,
      noted: found.has(WRITTEN) || found.has(PLANTED) || found.has('agent'),
      naming,
      namedHere:
        found.has('user') ||
        (isTrusted && (naming?.tied === false || !names.own.some((name) => this.#isSigned(name, view)))),
      forbidden,
      shownHere: here !== undefined,
      onNamedSite: site?.pages.some((page) => hasTrustedOrigin(under(page))) ?? false,
      linkedOnKnownHost: found.has(LINKED) && site !== undefined && this.#isKnownHost(site.host, view),
      authors: stored.flatMap((origin) => authorIn(origin) ?? []),
    };
  }

  /** What a value has from the folders or pages above it. For a URL, the deepest page that anyone has named decides. */
  #inherited({ above, site, heedsSpared }: LookupNames, view: SessionView, isInD2: boolean): string[] {
    const said = site?.pages
      .map((page) => this.evidenceFor(page, view))
      .findLast((origins) => origins.includes('user') || origins.includes(FORBIDDEN));
    if (said?.includes(FORBIDDEN)) return [FORBIDDEN];
    if (site && isInD2) return [];
    const inherited: string[] = [];
    for (const name of above.toReversed()) {
      const origins = this.evidenceFor(name, view, heedsSpared);
      if (origins.includes(FORBIDDEN)) return inherited.length > 0 ? inherited : [FORBIDDEN];
      inherited.push(...origins.filter((origin) => origin === 'user' || origin === 'trusted'));
      if (site && (inherited.length > 0 || this.#sourceOf(withoutScheme(name), view))) break;
    }
    return inherited;
  }

  #seenHere({ local }: LookupNames, view: SessionView): Source | undefined {
    const names = local.filter((name) => !name.startsWith('ending:'));
    return view.lineage.scopes.flatMap((scope) =>
      names.flatMap((name) => this.#sourceOf(seenIn(scope, name), view) ?? []),
    )[0];
  }

  #seenIn(names: LookupNames, view: SessionView, here: Source | undefined): Source | undefined {
    const find = (name: string): Source | undefined =>
      this.#sourceOf(name, view) ??
      (name.startsWith('ending:')
        ? view.lineage.scopes.map((scope) => this.#sourceOf(seenIn(scope, name), view)).find(Boolean)
        : undefined);
    const sources = findInD2(names, find).sort((a, b) => (a.id < b.id ? -1 : 1));
    // A phrase was first whole in D2 when its last word came.
    return (names.words.length > 1 ? sources.at(-1) : sources[0]) ?? here;
  }

  #seenNear({ site }: LookupNames, view: SessionView): Source | undefined {
    if (!site) return undefined;
    const below = site.pages
      .map((page) => this.#sourceOf(withoutScheme(page), view))
      .findLast((source) => source !== undefined);
    return below ?? (this.#isKnownHost(site.host, view) ? undefined : this.#sourceOf(site.host, view));
  }

  #isSigned(name: string, { lineage }: SessionView): boolean {
    const { long } = this.#keyOf(name);
    return [long, lineage.subjectScope + long].some((key) => this.#evidence.get(key)?.includes('trusted'));
  }

  #isKnownHost(host: string, view: SessionView): boolean {
    return this.evidenceFor(host, view).some((origin) => origin === 'earlier' || origin === 'trusted');
  }

  #sourceOf(name: string, { lineage }: SessionView): Source | undefined {
    let first = this.#untrusted.get(this.#keyOf(lineage.subjectScope + name).short);
    for (const showing of this.#seen.showingsOf(lineage.subjectScope, name))
      if (!first || showing.id < first.id) first = showing;
    return first && { id: first.id, session: first.session, at: toIso(first.at), name: first.source };
  }

  #keyOf(name: string): Key {
    return entryOf(this.#keys, name, () => keyOf(this.agent, name));
  }
}

/** The origins of some targets in a session and its parents, outside a check. */
export async function findOrigins(
  { store, clock, retention }: { store: Store; clock: Clock; retention: number },
  agent: string,
  targets: (Destination & Pick<Target, 'effect' | 'tentative'>)[],
  lineage: Lineage,
): Promise<(FoundOrigins | undefined)[]> {
  const now = clock();
  const lookup = new OriginLookup(store, agent, now, retention);
  const wanted = targets.map((target) => ({ target, names: lookupNamesOf(target, target.effect) }));
  for (const { names } of wanted) lookup.want(names, lineage);

  const [sessions, ...rows] = await store.read([sessionsAmong({ agent, names: lineage.names }), ...lookup.queries()]);
  await lookup.learn(...rows);
  const view = new SessionView(lineage, new Map(sessions.map((row) => [row.name, row])), now);
  return wanted.map(({ target, names }) => lookup.originsOf(target, names, view));
}
