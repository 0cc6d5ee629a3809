import type { Author } from '../origins/session-state.js';
import { entryOf } from '../util/maps.js';
import { type CachedGrant, EquivalentGrants, type UseState } from './equivalent-grants.js';
import type { Pattern } from './patterns.js';
/** The people whom some grant knows, whatever its tools: those that it names, and those at a domain that it covers whole. */
export class KnownParties {
  readonly #grants = new Map<string, EquivalentGrants>();

  /** @param session Empty for a grant that holds in any. */
  add(grant: CachedGrant, session: string, patterns: Pattern[]): void {
    for (const { rule } of patterns) {
      const party = rule.kind === 'email' ? (rule.suffix ?? rule.equals) : rule.kind.startsWith('id:') && rule.equals;
      if (party) entryOf(this.#grants, `${session}\n${rule.kind} ${party}`, () => new EquivalentGrants()).add(grant);
    }
  }

  has({ kind, value, domain }: Author['party'], session: string, useState: UseState): boolean {
    const labels = domain?.split('.') ?? [];
    const domains = labels.map((_, start) => (start === 0 ? '@' : '.') + labels.slice(start).join('.'));
    return [value, ...domains].some((party) =>
      ['', session].some((name) => this.#grants.get(`${name}\n${kind} ${party}`)?.pick(useState)),
    );
  }
}
