import type { InputRule } from '../schema/policy-input.js';
import type { Destination } from '../schema/target.js';
import { namesOf } from '../targets/names.js';
import { entryOf } from '../util/maps.js';
import { type CachedGrant, EquivalentGrants } from './equivalent-grants.js';
import type { Anchor, Pattern } from './patterns.js';

/** A rule, and every grant that has it. */
export interface SharedRule {
  rule: InputRule;
  grants: EquivalentGrants;
}

type RulesByText = Map<string, Map<string, SharedRule>>;

/** The patterns of one kind that are anchored at the same end, by their literal text. */
interface Anchored {
  lengths: Set<number>;
  rules: RulesByText;
}

/**
 * The grants for one tool name (or glob) and session, indexed so that a look-up does not grow with their number.
 * It only narrows down: Rego decides what matches.
 */
export class RuleIndex {
  readonly grants = new EquivalentGrants();
  readonly unattendedGrants = new EquivalentGrants();
  readonly #exact: RulesByText = new Map();
  readonly #patterns = new Map<string, Map<Anchor['at'], Anchored>>();
  readonly #projects = new Map<string, EquivalentGrants>();
  readonly #urls: { match: string; grant: CachedGrant }[] = [];

  add(grant: CachedGrant, patterns: Pattern[]): void {
    this.grants.add(grant);
    if (grant.unattended) this.unattendedGrants.add(grant);
    for (const folder of new Set(patterns.map(({ rule }) => !rule.line && rule.within)))
      if (folder) entryOf(this.#projects, folder, () => new EquivalentGrants()).add(grant);
    for (const pattern of patterns) {
      const { rule } = pattern;
      if (rule.kind === 'url') this.#urls.push({ match: rule.match, grant });
      const signature = `${grant.unattended} ${rule.kind} ${rule.from} ${rule.params} ${rule.within} ${rule.effect} ${rule.line}\n${rule.match}`;
      for (const slot of this.#slotsFor(pattern))
        entryOf(slot, signature, () => ({ rule, grants: new EquivalentGrants() })).grants.add(grant);
    }
  }

  /** The wildcard-free rules whose value has this name. */
  named(name: string): Iterable<SharedRule> {
    return this.#exact.get(name)?.values() ?? [];
  }

  /** The patterns whose literal part `target` has. */
  anchoredIn({ kind, value, host = '', words }: Destination): SharedRule[] {
    const found: SharedRule[] = [];
    for (const [at, { lengths, rules }] of this.#patterns.get(kind) ?? []) {
      const subject = at === 'hostEnd' ? host : (words?.[0] ?? value);
      for (const length of lengths) {
        if (length > subject.length) continue;
        const text = at === 'start' ? subject.slice(0, length) : subject.slice(subject.length - length);
        for (const shared of rules.get(text)?.values() ?? []) found.push(shared);
      }
    }
    return found;
  }

  /** The path rules of live grants that have no use count. */
  lastingPathRules(now: number): InputRule[] {
    const slots = [this.#exact, ...Array.from(this.#patterns.get('path')?.values() ?? [], ({ rules }) => rules)];
    return slots
      .flatMap((byText) => [...byText.values()].flatMap((shared) => [...shared.values()]))
      .filter(({ rule, grants }) => rule.kind === 'path' && grants.pickUnlimited(now))
      .map(({ rule }) => rule);
  }

  /** The folders to which live grants tie commands, as a workspace grant does. */
  projects(now: number): string[] {
    return [...this.#projects].filter(([, grants]) => grants.pickUnlimited(now)).map(([folder]) => folder);
  }

  /** The URL rules of grants that have neither expired nor been revoked. A connection may go on after its last use. */
  urlsInForce(now: number): string[] {
    const isInForce = ({ liveUntil, expiresAt, spent, uses }: CachedGrant): boolean =>
      liveUntil > now || (spent === uses && liveUntil > 0 && expiresAt > now);
    return this.#urls.filter(({ grant }) => isInForce(grant)).map(({ match }) => match);
  }

  #slotsFor(pattern: Pattern): Map<string, SharedRule>[] {
    if ('exact' in pattern) {
      const names = namesOf(pattern.exact).filter((name) => !name.startsWith('host:'));
      return names.map((name) => entryOf(this.#exact, name, () => new Map()));
    }
    const { at, text } = pattern.anchor;
    const ofKind = entryOf(this.#patterns, pattern.rule.kind, () => new Map<Anchor['at'], Anchored>());
    const { lengths, rules } = entryOf(ofKind, at, (): Anchored => ({ lengths: new Set(), rules: new Map() }));
    lengths.add(text.length);
    return [entryOf(rules, text, () => new Map())];
  }
}
