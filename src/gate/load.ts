import { revokedAmong } from '../auth/tokens.js';
import type { GrantCache } from '../grants/cache.js';
import { type ConsentRequest, latestRequests } from '../grants/requests.js';
import { EMPTY_CHAIN, type Head, headOf } from '../log/chain.js';
import { type CallProgress, findProgress } from '../origins/calls.js';
import { OriginLookup } from '../origins/lookup.js';
import { type Sessions, saveSession, sessionsAmong } from '../origins/sessions.js';
import { resolveUnplaced, unplacedAmong } from '../origins/unplaced-paths.js';
import { newestPolicyVersion } from '../policy/versions.js';
import type { Query } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { FileSystem } from '../targets/kinds/file-system.js';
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
  grantCache: GrantCache;
  lookup: OriginLookup;
  tallies: Map<string, TallyRow | undefined>;
  /** By `callKey`: what became of the earlier checks under the same id from the host. */
  earlier: Map<string, CallProgress | undefined>;
  /** By the call's hash: its latest request for consent. */
  requests: Map<string, ConsentRequest>;
  /** Store what the batch is the first to say about its sessions. `evidence` counts on them already. */
  sessionWrites: Query[];
}

export function callKey({ request }: Call): string {
  return `${request.session}\n${request.call}`;
}

export async function loadFacts(
  { store, sessions, files }: { store: Store; sessions: Sessions; files: FileSystem },
  agent: string,
  grantCache: GrantCache,
  calls: Call[],
  now: number,
): Promise<Facts> {
  const lookup = new OriginLookup(agent);
  for (const { targets, lineage } of calls) {
    for (const { lookupNames } of targets) if (lookupNames) lookup.want(lookupNames, lineage);
  }
  const requests = calls.map(({ request }) => request);
  const names = [...new Set(calls.flatMap(({ lineage }) => lineage))];
  const tools = [...new Set(requests.map(({ tool }) => tool))];
  const named = calls.filter(({ request }) => request.call);

  const [[head = EMPTY_CHAIN], [policy], revoked, grants, asked, stored, unplaced, evidence, untrusted, ...rest] =
    await store.read([
      headOf({ agent }),
      newestPolicyVersion({}),
      revokedAmong({ ids: [...new Set(requests.map(({ token }) => token ?? ''))] }),
      grantCache.changes(now),
      latestRequests({ hashes: [...new Set(calls.map(({ hash }) => hash))] }),
      sessionsAmong({ agent, names }),
      unplacedAmong({ agent, names }),
      ...lookup.queries(now),
      ...([
        ...tools.map((tool) => Tally.query(agent, tool, now)),
        ...named.map(({ request }) => findProgress({ agent, session: request.session, call: request.call ?? '' })),
      ] as Query[]),
    ]);
  grantCache.apply(grants, head.seq);
  lookup.learn(evidence, untrusted);
  sessions.learn(agent, stored);

  const rows = new Map(stored.map((row) => [row.name, row]));
  const sessionWrites: Query[] = addStatedFacts(rows, requests).map((row) => saveSession({ agent, ...row }));
  for (const message of unplaced) {
    const cwd = rows.get(message.session)?.cwd;
    if (!cwd) continue;
    const { keys, writes } = resolveUnplaced(message, { files, cwd });
    lookup.learnFromUser(message, keys, now);
    sessionWrites.push(...writes);
  }

  return {
    agent,
    now,
    head,
    policyVersion: policy?.version ?? 0,
    revokedTokens: new Set(revoked.map(({ id }) => id)),
    grantCache,
    lookup,
    tallies: new Map(tools.map((tool, index) => [tool, rest[index]?.[0] as TallyRow | undefined])),
    earlier: new Map(
      named.map((call, index) => [callKey(call), rest[tools.length + index]?.[0] as CallProgress | undefined]),
    ),
    requests: new Map(asked.map((request) => [request.hash, request])),
    sessionWrites,
  };
}
