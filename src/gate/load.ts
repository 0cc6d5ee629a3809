import { revokedAmong } from '../auth/tokens.js';
import type { GrantCache } from '../grants/cache.js';
import { type ConsentRequest, latestRequests } from '../grants/requests.js';
import { EMPTY_CHAIN, type Head, headOf } from '../log/chain.js';
import { wantAuthors } from '../origins/author-standing.js';
import { type CallProgress, findProgress } from '../origins/calls.js';
import { YESES, yesTo } from '../origins/consent.js';
import { rowNamesOfLineage } from '../origins/lineages.js';
import { OriginLookup } from '../origins/lookup.js';
import { type Author, partyOf } from '../origins/session-state.js';
import { SessionView } from '../origins/session-view.js';
import { type SessionRow, saveCwd, sessionsAmong } from '../origins/sessions.js';
import { resolveUnplaced, unplacedAmong } from '../origins/unplaced-paths.js';
import { newestPolicyVersion } from '../policy/versions.js';
import type { CheckRequest } from '../schema/check.js';
import type { Query } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { Call } from './call.js';
import type { GateParts } from './parts.js';
import { evidenceInStates } from './session-targets.js';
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
  sessions: Map<string, SessionRow>;
  /** By session. */
  views: Map<string, SessionView>;
  /** The authors that could matter, and have been looked up. */
  authors: Map<SessionView, Author[]>;
  tallies: Map<string, TallyRow | undefined>;
  /** By `callKey`: what became of the earlier checks under the same id from the host. */
  earlier: Map<string, CallProgress | undefined>;
  /** By the call's hash: its latest request for consent. */
  requests: Map<string, ConsentRequest>;
  /** These store the cwds that the batch names for the first time, and the paths that waited for a cwd. */
  sessionWrites: Query[];
}

export function callKey({ request }: Call): string {
  return `${request.session}\n${request.call}`;
}

export function viewOf({ views }: Pick<Facts, 'views'>, { request }: Call): SessionView {
  return views.get(request.session) as SessionView;
}

/** Whether the user's words, a plan or an approval asked for the call's tool, if it needs that. */
export function isRequestedByUser(call: Call, facts: Pick<Facts, 'views' | 'lookup'>): boolean {
  const view = viewOf(facts, call);
  return (
    call.requests.length === 0 ||
    view.requestsAmong(call.requests).length > 0 ||
    facts.lookup.evidenceFor(YESES, view).includes(yesTo(call.request.tool))
  );
}

/** What the store holds now about the groups that a call sends to. */
export function groupEvidenceOf(call: Call, facts: Facts): Call['groups'] {
  const view = viewOf(facts, call);
  const evidenceFor = (name: string): string[] =>
    (evidenceInStates(name, view.states) ?? facts.lookup.evidenceFor(name, view)).sort();
  return call.groups && new Map(Array.from(call.groups.keys(), (name) => [name, evidenceFor(name)]));
}

export async function loadFacts(
  { store, files, retention }: Pick<GateParts, 'store' | 'files' | 'retention'>,
  agent: string,
  grantCache: GrantCache,
  calls: Call[],
  now: number,
): Promise<Facts> {
  const lookup = new OriginLookup(store, agent, now, retention);
  const lineages = new Map(calls.map(({ request, lineage }) => [request.session, lineage]));
  for (const { requests, targets, lineage, groups } of calls) {
    for (const { lookupNames } of targets) if (lookupNames) lookup.want(lookupNames, lineage);
    for (const name of groups?.keys() ?? []) lookup.wantEvidence(name, lineage);
    if (requests.length > 0) lookup.wantEvidence(YESES, lineage);
  }
  const requests = calls.map(({ request }) => request);
  const names = [...lineages.values()].flatMap((lineage) => lineage.names);
  const tools = [...new Set(requests.map(({ tool }) => tool))];
  const named = calls.filter(({ request }) => request.call);

  const [
    [head = EMPTY_CHAIN],
    [policy],
    revoked,
    grants,
    asked,
    stored,
    unplaced,
    evidence,
    kept,
    seen,
    readings,
    ...rest
  ] = await store.read([
    headOf({ agent }),
    newestPolicyVersion({}),
    revokedAmong({ ids: [...new Set(requests.map(({ token }) => token ?? ''))] }),
    grantCache.changes(now),
    latestRequests({ hashes: [...new Set(calls.flatMap(({ hash, hashesAbove }) => [hash, ...hashesAbove]))] }),
    sessionsAmong({ agent, names: [...lineages.values()].flatMap(rowNamesOfLineage) }),
    unplacedAmong({ agent, names }),
    ...lookup.queries(),
    ...([
      ...tools.map((tool) => Tally.query(agent, tool, now)),
      ...named.map(({ request }) => findProgress({ agent, session: request.session, call: request.call ?? '' })),
    ] as Query[]),
  ]);
  grantCache.apply(grants, head.seq);
  await lookup.learn(evidence, kept, seen, readings);

  const rows = new Map(stored.map((row) => [row.name, row]));
  const sessionWrites: Query[] = addStatedCwds(rows, requests).map((row) => saveCwd({ agent, ...row }));
  for (const waiting of unplaced) {
    const { cwd, subject = '' } = rows.get(waiting.session) ?? {};
    if (!cwd) continue;
    const message = { ...waiting, subject };
    const { keys, writes } = resolveUnplaced(message, { files, cwd });
    lookup.learnFromUser(message, keys);
    sessionWrites.push(...writes);
  }

  const views = new Map(Array.from(lineages, ([session, lineage]) => [session, new SessionView(lineage, rows, now)]));

  return {
    agent,
    now,
    head,
    policyVersion: policy?.version ?? 0,
    revokedTokens: new Set(revoked.map(({ id }) => id)),
    grantCache,
    lookup,
    sessions: rows,
    views,
    authors: await loadAuthors(store, calls, { views, lookup }),
    tallies: new Map(tools.map((tool, index) => [tool, rest[index]?.[0] as TallyRow | undefined])),
    earlier: new Map(
      named.map((call, index) => [callKey(call), rest[tools.length + index]?.[0] as CallProgress | undefined]),
    ),
    requests: new Map(asked.map((request) => [request.hash, request])),
    sessionWrites,
  };
}

/** Gives sessions the cwds that a batch is the first to state, and returns their rows. The model may have made a check with a role token. */
function addStatedCwds(sessions: Map<string, SessionRow>, requests: CheckRequest[]): SessionRow[] {
  return requests.flatMap(({ session: name, cwd, fromModel }) => {
    const known = sessions.get(name);
    if (fromModel || !cwd || known?.cwd) return [];
    const row = { parent: null, subject: '', state: '', version: 0, ...known, name, cwd };
    sessions.set(name, row);
    return row;
  });
}

/** Only the first read tells who the authors are. The commit fails if a session changes between the two. */
async function loadAuthors(
  store: Store,
  calls: Call[],
  facts: Pick<Facts, 'views' | 'lookup'>,
): Promise<Facts['authors']> {
  const { lookup, views } = facts;
  const authors: Facts['authors'] = new Map();
  let writers: Set<string> | undefined;
  for (const view of views.values()) {
    if (view.states.every((state) => !state.authors)) continue;
    writers ??= lookup.authors;
    const lacking = calls.flatMap((call) =>
      viewOf(facts, call) === view && !isRequestedByUser(call, facts) ? call.requests : [],
    );
    if (writers.size + lacking.length === 0) continue;
    const matters = ({ party, requests }: Author): boolean =>
      requests.some((request) => lacking.includes(request)) || writers?.has(partyOf(party)) === true;
    authors.set(view, wantAuthors(lookup, view, matters));
  }
  if (authors.size > 0) await lookup.learn(...(await store.read(lookup.queries())));
  return authors;
}
