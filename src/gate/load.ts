import { EMPTY_CHAIN, type Head, headOf } from '../audit/chain.js';
import type { GrantBook } from '../grants/book.js';
import { latestRequests, type Request } from '../grants/requests.js';
import { newestPolicyVersion } from '../policy/active.js';
import { type CallProgress, findProgress } from '../provenance/calls.js';
import { Evidence } from '../provenance/evidence.js';
import { type Sessions, saveSession, sessionsAmong } from '../provenance/sessions.js';
import { resolveUnplaced, unplacedAmong } from '../provenance/unplaced-paths.js';
import type { Query } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { FileSystem } from '../targets/file-system.js';
import { revokedAmong } from '../tokens/tokens.js';
import type { Call } from './call.js';
import { addStatedFacts } from './session-facts.js';
import { Tally, type TallyRow } from './tallies.js';

/** All that the store knows about one agent's batch of calls, from one snapshot. */
export interface Facts {
  agent: string;
  now: number;
  head: Head;
  policyVersion: number;
  revokedTokens: Set<string>;
  book: GrantBook;
  evidence: Evidence;
  tallies: Map<string, TallyRow | undefined>;
  /** By `callKey`: what became of the earlier checks under the same id from the host. */
  earlier: Map<string, CallProgress | undefined>;
  /** By the call's hash: its latest request for consent. */
  requests: Map<string, Request>;
  /** Store what the batch is the first to say about its sessions. `evidence` counts on them already. */
  sessionWrites: Query[];
}

export function callKey({ request }: Call): string {
  return `${request.session}\n${request.call}`;
}

export async function loadFacts(
  { store, sessions, files }: { store: Store; sessions: Sessions; files: FileSystem },
  agent: string,
  book: GrantBook,
  calls: Call[],
  now: number,
): Promise<Facts> {
  const evidence = new Evidence(agent);
  for (const { targets, lineage } of calls) {
    for (const { clues } of targets) if (clues) evidence.want(clues, lineage);
  }
  const requests = calls.map(({ request }) => request);
  const names = [...new Set(calls.flatMap(({ lineage }) => lineage))];
  const tools = [...new Set(requests.map(({ tool }) => tool))];
  const named = calls.filter(({ request }) => request.call);

  const [[head = EMPTY_CHAIN], [policy], revoked, grants, asked, stored, unplaced, vouches, marks, ...rest] =
    await store.read([
      headOf({ agent }),
      newestPolicyVersion({}),
      revokedAmong({ ids: [...new Set(requests.map(({ token }) => token ?? ''))] }),
      book.changes(now),
      latestRequests({ hashes: [...new Set(calls.map(({ hash }) => hash))] }),
      sessionsAmong({ agent, names }),
      unplacedAmong({ agent, names }),
      ...evidence.queries(now),
      ...([
        ...tools.map((tool) => Tally.query(agent, tool, now)),
        ...named.map(({ request }) => findProgress({ agent, session: request.session, call: request.call ?? '' })),
      ] as Query[]),
    ]);
  book.apply(grants, head.seq);
  evidence.learn(vouches, marks);
  sessions.learn(agent, stored);

  const rows = new Map(stored.map((row) => [row.name, row]));
  const sessionWrites: Query[] = addStatedFacts(rows, requests).map((row) => saveSession({ agent, ...row }));
  for (const message of unplaced) {
    const cwd = rows.get(message.session)?.cwd;
    if (!cwd) continue;
    const { keys, writes } = resolveUnplaced(message, { files, cwd });
    evidence.learnFromUser(message, keys, now);
    sessionWrites.push(...writes);
  }

  return {
    agent,
    now,
    head,
    policyVersion: policy?.version ?? 0,
    revokedTokens: new Set(revoked.map(({ id }) => id)),
    book,
    evidence,
    tallies: new Map(tools.map((tool, index) => [tool, rest[index]?.[0] as TallyRow | undefined])),
    earlier: new Map(
      named.map((call, index) => [callKey(call), rest[tools.length + index]?.[0] as CallProgress | undefined]),
    ),
    requests: new Map(asked.map((request) => [request.hash, request])),
    sessionWrites,
  };
}
