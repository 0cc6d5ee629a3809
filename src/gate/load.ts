import { EMPTY_CHAIN, type Head, headOf } from '../audit/chain.js';
import type { GrantBook } from '../grants/book.js';
import { newestPolicyVersion } from '../policy/active.js';
import { findCallState } from '../provenance/calls.js';
import { Evidence } from '../provenance/evidence.js';
import type { Query } from '../store/query.js';
import type { Store } from '../store/store.js';
import { revokedAmong } from '../tokens/tokens.js';
import type { Call } from './call.js';
import { type Payment, paymentsAmong, REPEAT_WINDOW } from './payments.js';
import { Tally, type TallyRow } from './tallies.js';

export interface EarlierCheck {
  hash: string;
  state: string;
  at: number;
}

/** All that the store knows about one agent's batch of calls, from one snapshot. */
export interface Facts {
  agent: string;
  now: number;
  head: Head;
  policyVersion: number;
  revokedTokens: Set<string>;
  book: GrantBook;
  evidence: Evidence;
  payments: Payment[];
  tallies: Map<string, TallyRow | undefined>;
  /** By `callKey`: what became of the last check under the same id from the host. */
  earlier: Map<string, EarlierCheck | undefined>;
}

export function callKey({ request }: Call): string {
  return `${request.session}\n${request.call}`;
}

export async function loadFacts(
  store: Store,
  agent: string,
  book: GrantBook,
  calls: Call[],
  now: number,
): Promise<Facts> {
  const evidence = new Evidence(agent);
  for (const { targets, scopes } of calls) {
    for (const { clues } of targets) if (clues) evidence.want(clues, scopes);
  }
  const tools = [...new Set(calls.map(({ request }) => request.tool))];
  const named = calls.filter(({ request }) => request.call);

  const [[head = EMPTY_CHAIN], [policy], revoked, grants, payments, vouches, marks, ...rest] = await store.read([
    headOf({ agent }),
    newestPolicyVersion({}),
    revokedAmong({ ids: [...new Set(calls.map(({ request }) => request.token ?? ''))] }),
    book.changes(now),
    paymentsAmong({ hashes: [...new Set(calls.map(({ hash }) => hash))], since: now - REPEAT_WINDOW }),
    ...evidence.queries(now),
    ...([
      ...tools.map((tool) => Tally.query(agent, tool, now)),
      ...named.map(({ request }) => findCallState({ agent, session: request.session, call: request.call ?? '' })),
    ] as Query[]),
  ]);
  book.apply(grants, head.seq);
  evidence.learn(vouches, marks);

  return {
    agent,
    now,
    head,
    policyVersion: policy?.version ?? 0,
    revokedTokens: new Set(revoked.map(({ id }) => id)),
    book,
    evidence,
    payments,
    tallies: new Map(tools.map((tool, index) => [tool, rest[index]?.[0] as TallyRow | undefined])),
    earlier: new Map(
      named.map((call, index) => [callKey(call), rest[tools.length + index]?.[0] as EarlierCheck | undefined]),
    ),
  };
}
