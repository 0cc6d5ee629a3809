/** A stored grant, as far as choosing it goes. */
export interface HeldGrant {
  id: string;
  uses: number | undefined;
  spent: number;
  liveUntil: number;
}

/** What decides, for one call, whether a grant can be used. */
export interface Moment {
  now: number;
  /** Uses that earlier calls of the batch have spent, and that are not yet committed. */
  spending: ReadonlyMap<string, number>;
  /** The grants that an earlier check of this same call has paid for. */
  paid: readonly HeldGrant[];
}

/** Grants that are as good as each other for some purpose. */
export class Pool<Grant extends HeldGrant = HeldGrant> {
  readonly #unlimited = new Set<Grant>();
  readonly #counted = new Set<Grant>();

  add(grant: Grant): void {
    (grant.uses === undefined ? this.#unlimited : this.#counted).add(grant);
  }

  /** A live one that costs nothing, or else one with a use left. */
  pick({ now, spending, paid }: Moment): Grant | undefined {
    for (const grant of this.#unlimited) {
      if (grant.liveUntil > now) return grant;
      this.#unlimited.delete(grant);
    }
    for (const grant of paid as Grant[]) {
      if (this.#counted.has(grant) && grant.liveUntil > now) return grant;
    }
    for (const grant of this.#counted) {
      if (grant.liveUntil <= now) this.#counted.delete(grant);
      else if (grant.spent + (spending.get(grant.id) ?? 0) < (grant.uses ?? 0)) return grant;
    }
    return undefined;
  }
}
