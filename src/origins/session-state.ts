import type { Source } from '../schema/event.js';
import type { InputRule } from '../schema/policy-input.js';
import type { HostFacts } from '../schema/session.js';
import type { Destination } from '../schema/target.js';
import { foldCase } from '../targets/kinds/text.js';
import { sha256 } from '../util/digest.js';
import { DAY } from '../util/time.js';
/** How long what the user said or a result showed counts as "this session". */
export const SESSION_MEMORY = DAY;

const MOST_SOURCES = 200;
const MOST_READERS = 200;
export const MOST_AUTHORS = 200;
const MOST_NAMES = 500;
const ROWS_SHOWN = 4;

/** A row that a user could name. `values` are the digests of its trusted values of one kind. */
export interface NamedRow {
  name: string;
  values: string[];
}

/** The rows that one of the user's names fits. */
export interface NameMatch {
  rows: NamedRow[];
  /** The values that all those rows have. If the name fits two people, there are none. */
  shared: string[];
  until: number;
}

export interface Author {
  party: Pick<Destination, 'kind' | 'value' | 'domain'>;
  requests: string[];
  until: number;
}

/** The most that the host lets a session and its children do. */
export interface Limit {
  /** The digest of what the host said, so that to say it again adds nothing. */
  id: string;
  tools?: string[] | undefined;
  rules?: InputRule[] | undefined;
  usesLeft?: number | undefined;
}

/** What a session has been asked, and has done and read. It is stored as JSON. */
export interface SessionState {
  /** Those that the host has named for it. */
  roles?: string[];
  limits?: Limit[];
  facts?: HostFacts;
  hasChildren?: true;
  tools?: string[];
  sources?: string[];
  untrusted?: true;
  private?: {
    first: Source;
    /** The parties that could see all the private things so far. */
    readers: string[];
    /** For each other party that could see the first: what it could not. */
    unseen: Record<string, Source>;
  };
  /** The user's messages that tell something. */
  said?: {
    latest?: (Source & { asksToSend: boolean }) | undefined;
    /** The first that came before the latest message. */
    earlier?: Source | undefined;
    /** One that no stranger may be told. */
    private?: Source | undefined;
  };
  /** When each request ends. */
  requests?: Record<string, number>;
  /** The requests that a call has carried out since they were last made. */
  fulfilled?: string[];
  /** The requests that the user has ruled out, and until when. No author can make those. */
  withdrawn?: Record<string, number>;
  /** By the digest of the name and the kind of value. */
  names?: Record<string, NameMatch>;
  /** The proven authors of what it read, by `partyOf`. */
  authors?: Record<string, Author>;
}

export function stateOf(row: { state: string } | undefined): SessionState {
  return row?.state ? JSON.parse(row.state) : {};
}

/** One short name for a person, a channel or a site, whatever kind a declaration gives it. */
export function partyOf({ value, host }: Pick<Destination, 'value' | 'host'>): string {
  return sha256(host?.replace(/^www\./, '') ?? foldCase(value).replace(/^#/, '')).slice(0, 24);
}

/** @param readers The parties that could see all of it. Absent if it is public. */
export function noteRead(state: SessionState, source: Source, readers: string[] | undefined): void {
  noteSource(state, source.name);
  if (readers) narrowReaders(state, { first: source, readers: readers.slice(0, MOST_READERS), unseen: {} });
}

/** What a child has read can reach its parent, whether or not the host reports the child's answer. */
export function noteReadsOfChild(state: SessionState, child: SessionState): void {
  for (const name of child.sources ?? []) noteSource(state, name);
  if (child.untrusted) state.untrusted = true;
  if (child.private) narrowReaders(state, child.private);
}

function noteSource(state: SessionState, name: string): void {
  const { sources = [], said } = state;
  const hasRoom = sources.length < MOST_SOURCES || name.startsWith('tool:');
  if (hasRoom && !sources.includes(name)) state.sources = [...sources, name];
  // A stranger may first appear here. What the user said before the message that led to this was not meant for them.
  if (said?.earlier && !state.private) said.private ??= said.earlier;
}

function narrowReaders(state: SessionState, read: NonNullable<SessionState['private']>): void {
  state.private ??= structuredClone(read);
  const { readers: before, unseen } = state.private;
  const now = new Set(read.readers);
  for (const reader of before) if (!now.has(reader)) unseen[reader] = read.unseen[reader] ?? read.first;
  state.private.readers = before.filter((reader) => now.has(reader));
}

export function noteSaid(
  state: SessionState,
  message: Source,
  { tells, asksToSend, isConfidential }: Record<'tells' | 'asksToSend' | 'isConfidential', boolean>,
): void {
  const { latest, ...said } = state.said ?? {};
  if (latest) {
    const { asksToSend: isOrder, ...source } = latest;
    // An order to send that nothing has been done about is only being made clearer.
    if (!isOrder || state.tools) said.earlier ??= source;
  }
  if (isConfidential) said.private ??= message;
  state.said = { ...said, latest: tells ? { ...message, asksToSend } : undefined };
}

/** The first thing that the session read or was told, and `party` could not see. */
export function unseenBy({ private: read, said }: SessionState, party: string): Source | undefined {
  return !read || read.readers.includes(party) ? said?.private : (read.unseen[party] ?? read.first);
}

export function noteTools(state: SessionState, tools: string[]): void {
  state.tools = [...new Set([...(state.tools ?? []), ...tools])];
}

export function noteRole(state: SessionState, role: string): void {
  if (!state.roles?.includes(role)) state.roles = [...(state.roles ?? []), role];
}

export function isSpent({ usesLeft = 1 }: Limit): boolean {
  return usesLeft <= 0;
}

export function spendUse(state: SessionState): void {
  for (const limit of state.limits ?? []) if (limit.usesLeft) limit.usesLeft--;
}

/** For each parent that has a role: its roles. */
export function parentRolesOf([, ...parents]: SessionState[]): string[][] | undefined {
  const roles = parents.flatMap((parent) => (parent.roles ? [parent.roles] : []));
  return roles.length > 0 ? roles : undefined;
}

export function noteRequests(state: SessionState, requests: string[], at: number): void {
  state.requests = {
    ...state.requests,
    ...Object.fromEntries(requests.map((request) => [request, at + SESSION_MEMORY])),
  };
  state.fulfilled &&= state.fulfilled.filter((request) => !requests.includes(request));
}

export function noteFulfilled(state: SessionState, requests: string[]): void {
  if (requests.length > 0) state.fulfilled = [...new Set([...(state.fulfilled ?? []), ...requests])];
}

export function endFulfilledRequests(state: SessionState): void {
  for (const request of state.fulfilled ?? []) delete state.requests?.[request];
  delete state.fulfilled;
}

export function withdrawRequests(state: SessionState, requests: string[], at: number): void {
  for (const request of requests) {
    delete state.requests?.[request];
    state.withdrawn = { ...state.withdrawn, [request]: at + SESSION_MEMORY };
  }
}

export function noteAuthors(
  state: SessionState,
  written: { party: Author['party']; requests: Iterable<string> }[],
  at: number,
): void {
  const authors = new Map(Object.entries(state.authors ?? {}).filter(([, { until }]) => until > at));
  for (const { party, requests } of written) {
    const name = partyOf(party);
    const earlier = authors.get(name)?.requests ?? [];
    authors.delete(name);
    authors.set(name, { party, requests: [...new Set([...earlier, ...requests])], until: at + SESSION_MEMORY });
  }
  state.authors = Object.fromEntries([...authors].slice(-MOST_AUTHORS));
}

/** Notes that a name of the user's fits a row. */
export function noteName(state: SessionState, name: string, row: NamedRow, until: number, at: number): void {
  state.names ??= {};
  const known = state.names[name];
  const earlier = known && known.until > at ? known : undefined;
  if (!known && Object.keys(state.names).length >= MOST_NAMES) {
    state.names = Object.fromEntries(Object.entries(state.names).filter(([, { until }]) => until > at));
    if (Object.keys(state.names).length >= MOST_NAMES) return;
  }
  const others = earlier?.rows.filter(({ values }) => String(values) !== String(row.values)) ?? [];
  state.names[name] = {
    rows: [...others, row].slice(0, ROWS_SHOWN),
    shared: earlier?.shared.filter((value) => row.values.includes(value)) ?? row.values,
    until,
  };
}
