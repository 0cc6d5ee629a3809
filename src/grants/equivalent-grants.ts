/** A stored grant, as far as choosing it goes. */
export interface CachedGrant {
  id: string;
  uses: number | undefined;
  unattended: boolean;
  spent: number;
  liveUntil: number;
  /** It is for a group, whose other agents spend its uses too. */
  isShared: boolean;
  expiresAt: number;
  /** When it expires, if it is a standing grant. */
  renewableAt?: number | undefined;
}

/** What decides, for one call, whether a grant can be used. */
export interface UseState {
  now: number;
  /** Uses that earlier calls of the batch have spent, and that are not yet committed. */
  spending: ReadonlyMap<string, number>;
  /** The grants of which an earlier check of this same call has spent a use. */
  spentUses: readonly CachedGrant[];
}

/** Grants that are as good as each other for some purpose. */
export class EquivalentGrants<Grant extends CachedGrant = CachedGrant> {
  readonly #unlimited = new Set<Grant>();
  readonly #counted = new Set<Grant>();
  #lastEnded: Grant | undefined;

  add(grant: Grant): void {
    (grant.uses === undefined ? this.#unlimited : this.#counted).add(grant);
  }

  pickUnlimited(now: number): Grant | undefined {
    for (const grant of this.#unlimited) {
      if (grant.liveUntil > now) return grant;
      this.#unlimited.delete(grant);
      this.#lastEnded = grant;
    }
    return undefined;
  }

  /** The grant that ran out last, if none is live. One that was revoked is not to be renewed. */
  expired(useState: UseState): Grant | undefined {
    const isLive = this.pick(useState) !== undefined;
    return !isLive && this.#lastEnded?.liveUntil === this.#lastEnded?.renewableAt ? this.#lastEnded : undefined;
  }

  /** A live grant that needs no further use, or else one with a use left. */
  pick({ now, spending, spentUses }: UseState): Grant | undefined {
    const unlimited = this.pickUnlimited(now);
    if (unlimited) return unlimited;
    for (const grant of spentUses as Grant[]) {
      if (this.#counted.has(grant) && grant.liveUntil > now) return grant;
    }
    for (const grant of this.#counted) {
      if (grant.liveUntil <= now) this.#counted.delete(grant);
      else if (grant.spent + (spending.get(grant.id) ?? 0) < (grant.uses ?? 0)) return grant;
    }
    return undefined;
  }
}
