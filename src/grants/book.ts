import { entryOf } from '../maps.js';
import { type Query, statement } from '../store/query.js';
import type { Tables } from '../store/tables.js';
import type { GrantClaims } from './claims.js';
import { regexOf } from './patterns.js';
import { type HeldGrant, Pool } from './pool.js';
import { compileRule } from './rules.js';
import { Shelf } from './shelf.js';

export type GrantChange = Pick<Tables['grants'], 'id' | 'claims' | 'spent' | 'live_until' | 'changed'>;

export interface HeldApproval extends HeldGrant {
  untrusted: boolean;
}

const changedSince = statement((db, p: { agent: string; seq: number; liveAt: number }) =>
  db
    .selectFrom('grants')
    .select(['id', 'claims', 'spent', 'live_until', 'changed'])
    .where('agent', '=', p.agent)
    .where('changed', '>', p.seq)
    .where('live_until', '>', p.liveAt)
    .orderBy('changed'),
);

/** Shelves by session, where the empty name is any session. */
type Shelves = Map<string, Shelf>;

/** One agent's grants in memory. Each check's read brings it up to date. */
export class GrantBook {
  #seq = 0;
  readonly #byId = new Map<string, HeldGrant>();
  readonly #byTool = new Map<string, Shelves>();
  readonly #byGlob = new Map<string, { names: RegExp; shelves: Shelves }>();
  readonly #approvals = new Map<string, Pool<HeldApproval>>();

  constructor(private readonly agent: string) {}

  changes(now: number): Query<GrantChange> {
    // A first read leaves out the dead. Later ones must learn of each death.
    return changedSince({ agent: this.agent, seq: this.#seq, liveAt: this.#seq === 0 ? now : -1 });
  }

  /** @param seq The head of the agent's chain in the snapshot that `changes` came from. */
  apply(changes: GrantChange[], seq: number): void {
    for (const { id, claims, spent, live_until: liveUntil } of changes) {
      const held = this.#byId.get(id);
      if (held) Object.assign(held, { spent, liveUntil });
      else this.#add(JSON.parse(claims), { id, spent, liveUntil });
    }
    this.#seq = seq;
  }

  find(id: string): HeldGrant | undefined {
    return this.#byId.get(id);
  }

  shelvesFor(tool: string, session: string): Shelf[] {
    const named = [this.#byTool.get(tool)];
    for (const { names, shelves } of this.#byGlob.values()) if (names.test(tool)) named.push(shelves);
    return named.flatMap((shelves) => [shelves?.get(''), shelves?.get(session)]).filter((shelf) => shelf !== undefined);
  }

  /** The approvals of a call that do, and that do not, lift `untrusted_origin`. */
  approvalsOf(callHash: string): Pool<HeldApproval>[] {
    if (this.#approvals.size === 0) return [];
    return [true, false].flatMap((untrusted) => this.#approvals.get(`${untrusted} ${callHash}`) ?? []);
  }

  #add({ tools, allow, session = '', uses, approves }: GrantClaims, state: Omit<HeldGrant, 'uses'>): void {
    const grant = { ...state, uses, untrusted: approves?.untrusted ?? false };
    this.#byId.set(grant.id, grant);
    if (approves) {
      entryOf(this.#approvals, `${approves.untrusted} ${approves.call}`, () => new Pool<HeldApproval>()).add(grant);
      return;
    }
    const patterns = allow.map(compileRule);
    for (const tool of tools) entryOf(this.#shelvesOf(tool), session, () => new Shelf()).add(grant, patterns);
  }

  #shelvesOf(tool: string): Shelves {
    if (!tool.includes('*')) return entryOf(this.#byTool, tool, () => new Map());
    return entryOf(this.#byGlob, tool, () => ({ names: new RegExp(regexOf(tool, '.*')), shelves: new Map() })).shelves;
  }
}
