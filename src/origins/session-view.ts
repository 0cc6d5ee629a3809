import type { Source } from '../schema/event.js';
import type { Destination } from '../schema/target.js';
import { entryOf } from '../util/maps.js';
import type { Lineage } from './lineages.js';
import { type Author, type NameMatch, partyOf, type SessionState, stateOf, unseenBy } from './session-state.js';
import type { SessionRows } from './sessions.js';
import { hiddenFrom } from './task.js';

/** What the user's words make of a row that they fit. */
export interface Naming {
  /** They fit another row as well. */
  tied: boolean;
  /** The row's name, and for a tie those of its rivals. */
  rows: string[];
}

/** A session and its parents, as one check sees them. */
export class SessionView {
  readonly states: SessionState[];
  #namings: Map<string, Naming> | undefined;

  constructor(
    readonly lineage: Lineage,
    rows: SessionRows,
    private readonly now: number,
  ) {
    this.states = lineage.names.map((name) => stateOf(rows.get(name)));
  }

  /** Those of `wanted` that the user's words or a plan have made. */
  requestsAmong(wanted: string[]): string[] {
    // A parent may have taken back what its child was asked.
    const outlasts = (until: number): boolean =>
      until > this.now &&
      this.states.every(({ withdrawn }) => !withdrawn || wanted.every((each) => (withdrawn[each] ?? 0) <= until));
    return wanted.filter((request) => this.states.some(({ requests }) => outlasts(requests?.[request] ?? 0)));
  }

  isWithdrawn(request: string): boolean {
    return this.states.some(({ withdrawn }) => (withdrawn?.[request] ?? 0) > this.now);
  }

  isHalted(request: string): boolean {
    return this.states.some(({ halted }) => halted?.includes(request)) && this.isWithdrawn(request);
  }

  get authors(): Author[] {
    return this.states.flatMap(({ authors = {} }) => Object.values(authors)).filter(({ until }) => until > this.now);
  }

  /**
   * What a call with one of `requests` could tell `recipient`, and they could not see.
   *
   * @param excused The parties to whom the call tells nothing from before the latest message.
   */
  unseenBy(recipient: Destination, requests: string[], excused: string[] = []): Source | undefined {
    const party = partyOf(recipient);
    return this.states
      .map(
        (state) =>
          (excused.includes(party) ? undefined : unseenBy(state, party)) ?? hiddenFrom(recipient, requests, state.task),
      )
      .find((source) => source !== undefined);
  }

  /** @param value The long digest of one of a value's names. */
  namingOf(value: string): Naming | undefined {
    this.#namings ??= this.#findNamings();
    return this.#namings.get(value);
  }

  #findNamings(): Map<string, Naming> {
    const byName = new Map<string, NameMatch[]>();
    for (const [name, match] of this.states.flatMap(({ names = {} }) => Object.entries(names))) {
      if (match.until > this.now) entryOf(byName, name, (): NameMatch[] => []).push(match);
    }

    const namings = new Map<string, Naming>();
    for (const matches of byName.values()) {
      const rows = matches.flatMap((match) => match.rows);
      for (const { name, values } of rows) {
        for (const value of values) {
          const tied = !matches.every(({ shared }) => shared.includes(value));
          // A name that fits this row alone says more than one that fits several.
          if (tied && namings.get(value)?.tied === false) continue;
          const rivals = tied ? rows.map((row) => row.name) : [];
          namings.set(value, { tied, rows: [...new Set([name, ...rivals])] });
        }
      }
    }
    return namings;
  }
}
