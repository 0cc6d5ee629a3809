import type { InputRule, PolicyInput } from '../schema/policy-input.js';
import type { Target } from '../schema/target.js';
import { nameOf } from '../targets/names.js';
import { entryOf } from '../util/maps.js';
import type { CachedGrant, UseState } from './equivalent-grants.js';
import type { RuleIndex, SharedRule } from './rule-index.js';

interface Chosen {
  index: number;
  rules: Map<InputRule, number>;
}

/** Gathers the few grants and rules that could matter to one call, in the form that Rego reads. */
export class GrantSelection {
  readonly grants: PolicyInput['grants'] = [];
  readonly #chosen = new Map<CachedGrant, Chosen>();

  constructor(
    private readonly indexes: RuleIndex[],
    private readonly useState: UseState,
  ) {}

  /** The rules that could cover `target`, as indexes into `grants`. */
  rulesFor(target: Target): number[][] {
    if (target.invalid || target.kind === 'undeclared') return [];
    const name = nameOf(target);
    const places: number[][] = [];
    for (const ruleIndex of this.indexes) {
      for (const { rule, grants } of [...ruleIndex.named(name), ...ruleIndex.anchoredIn(target)]) {
        const grant = grants.pick(this.useState);
        if (grant) places.push(this.#place(grant, rule));
      }
    }
    return places;
  }

  /**
   * Whether a wildcard-free rule has one of `names`, which is the user naming it.
   * Gives true for an unlimited grant, or else the indexes of the counted grants that do.
   */
  naming(names: string[], target: Target): true | number[] {
    const counted: number[] = [];
    for (const ruleIndex of this.indexes) {
      for (const shared of names.flatMap((name) => [...ruleIndex.named(name)])) {
        const grant = appliesTo(shared, target) ? shared.grants.pick(this.useState) : undefined;
        if (grant && grant.uses === undefined) return true;
        if (grant) counted.push(this.#choose(grant).index);
      }
    }
    return counted;
  }

  /** A grant that has expired, and had a rule for `target`. With no target, one that named the tool. */
  expiredFor(target?: Target): string | undefined {
    const equivalents = this.indexes.flatMap((ruleIndex) =>
      target
        ? [...ruleIndex.named(nameOf(target)), ...ruleIndex.anchoredIn(target)].map(({ grants }) => grants)
        : [ruleIndex.grants],
    );
    return equivalents.map((grants) => grants.expired(this.useState)).find(Boolean)?.id;
  }

  /** Adds a grant that names the tool, if the call has no unlimited one yet. A call needs one even with no target. */
  complete(isUnrequested: boolean): void {
    if (isUnrequested) this.#chooseBest('unattendedGrants');
    if (this.grants.every(({ counted }) => counted)) this.#chooseBest('grants');
  }

  #chooseBest(among: 'grants' | 'unattendedGrants'): void {
    const naming = this.indexes.flatMap((ruleIndex) => ruleIndex[among].pick(this.useState) ?? []);
    const best =
      naming.find(({ uses }) => uses === undefined) ??
      naming.find((grant) => this.useState.spentUses.includes(grant)) ??
      naming[0];
    if (best) this.#choose(best);
  }

  #choose(grant: CachedGrant): Chosen {
    return entryOf(this.#chosen, grant, () => ({
      index:
        this.grants.push({
          id: grant.id,
          counted: grant.uses !== undefined,
          unattended: grant.unattended || undefined,
          rules: [],
        }) - 1,
      rules: new Map(),
    }));
  }

  #place(grant: CachedGrant, rule: InputRule): number[] {
    const { index, rules } = this.#choose(grant);
    return [index, entryOf(rules, rule, () => (this.grants[index]?.rules.push(rule) ?? 0) - 1)];
  }
}

function appliesTo({ rule }: SharedRule, { param, effect, line }: Target): boolean {
  return (rule.params?.includes(param) ?? true) && (rule.effect ?? effect) === effect && (rule.line ?? line) === line;
}
