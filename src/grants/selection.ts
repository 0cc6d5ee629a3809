import { entryOf } from '../maps.js';
import type { InputRule, PolicyInput } from '../policy/input.js';
import { nameOf } from '../targets/names.js';
import type { Target } from '../targets/target.js';
import type { HeldGrant, Moment } from './pool.js';
import type { SharedRule, Shelf } from './shelf.js';

interface Chosen {
  index: number;
  rules: Map<InputRule, number>;
}

/** Gathers the few grants and rules that could matter to one call, in the form that Rego reads. */
export class Selection {
  readonly grants: PolicyInput['grants'] = [];
  readonly #chosen = new Map<HeldGrant, Chosen>();

  constructor(
    private readonly shelves: Shelf[],
    private readonly moment: Moment,
  ) {}

  /** The rules that could cover `target`, as indexes into `grants`. */
  rulesFor(target: Target): number[][] {
    if (target.invalid || target.kind === 'undeclared') return [];
    const name = nameOf(target);
    const places: number[][] = [];
    for (const shelf of this.shelves) {
      for (const { rule, grants } of [...shelf.named(name), ...shelf.anchoredIn(target)]) {
        const grant = grants.pick(this.moment);
        if (grant) places.push(this.#place(grant, rule));
      }
    }
    return places;
  }

  /**
   * Whether a wildcard-free rule has one of `names`, which is the user naming it.
   * Gives true for an unlimited grant, or else the indexes of the counted grants that do.
   */
  naming(names: string[], param: string): true | number[] {
    const counted: number[] = [];
    for (const shelf of this.shelves) {
      for (const shared of names.flatMap((name) => [...shelf.named(name)])) {
        const grant = appliesTo(shared, param) ? shared.grants.pick(this.moment) : undefined;
        if (grant && grant.uses === undefined) return true;
        if (grant) counted.push(this.#choose(grant).index);
      }
    }
    return counted;
  }

  /** Adds a grant that names the tool, if the call has no unlimited one yet. A call needs one even with no target. */
  complete(): void {
    if (this.grants.some(({ counted }) => !counted)) return;
    const naming = this.shelves.flatMap((shelf) => shelf.grants.pick(this.moment) ?? []);
    const best =
      naming.find(({ uses }) => uses === undefined) ??
      naming.find((grant) => this.moment.paid.includes(grant)) ??
      naming[0];
    if (best) this.#choose(best);
  }

  #choose(grant: HeldGrant): Chosen {
    return entryOf(this.#chosen, grant, () => ({
      index: this.grants.push({ id: grant.id, counted: grant.uses !== undefined, rules: [] }) - 1,
      rules: new Map(),
    }));
  }

  #place(grant: HeldGrant, rule: InputRule): number[] {
    const { index, rules } = this.#choose(grant);
    return [index, entryOf(rules, rule, () => (this.grants[index]?.rules.push(rule) ?? 0) - 1)];
  }
}

function appliesTo({ rule }: SharedRule, param: string): boolean {
  return rule.params?.includes(param) ?? true;
}
