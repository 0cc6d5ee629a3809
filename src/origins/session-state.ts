import type { Source } from '../schema/event.js';
import type { InputRule } from '../schema/policy-input.js';
import type { HostFacts } from '../schema/session.js';
import type { Destination } from '../schema/target.js';
import { foldCase } from '../targets/kinds/text.js';
import { sha256 } from '../util/digest.js';
import { DAY } from '../util/time.js';
import { continues, type KnownAudience, type Task, taskAfter } from './task.js';
import type { Turn } from './words/turns.js';

/** How long what the user said or a result showed counts as "this session". */
export const SESSION_MEMORY = DAY;

const MOST_SOURCES = 200;
const MOST_READERS = 200;
export const MOST_AUTHORS = 200;
const MOST_NAMES = 500;
const MOST_PLACES = 200;
const ROWS_SHOWN = 4;

/** Counts as a reader of all that comes from a place, since `shown` tells who may see that. */
export const PLACES = 'places';
/** The same, and of each mere list of names too, without which no place could be found. */
export const NAMED_PLACES = 'named places';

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

/** Some things that not everybody could see. */
interface Private {
  first: Source;
  /** The parties that could see all of them. */
  readers: string[];
  /** For each other party that could see the first: what it could not. */
  unseen: Record<string, Source>;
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
  /** The places whose content its calls have asked for, by `placeName`. */
  shown?: string[];
  untrusted?: true;
  private?: Private;
  /** The user's messages that are private: the earlier ones that tell something, and the confidential ones. */
  told?: Private;
  /** The user's latest message, with those that it only continues. An answer is made from them. */
  task?: Task;
  /** The digests of the words of the user's latest message, and who could see all that was read since. */
  latest?: { wording: string[]; readers?: string[] };
  /** The digests of the address from which the latest message pasted a text, until anything private is read. */
  pastedSender?: string[];
  /** When each request ends. */
  requests?: Record<string, number>;
  /** The requests that a call has carried out since they were last made. */
  fulfilled?: string[];
  /** The requests that the user has ruled out, and until when. No author can make those. */
  withdrawn?: Record<string, number>;
  /** Those of them that were taken back whole. A call that needs one asks even if the user named its destination. */
  halted?: string[];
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
  if (!readers) return;
  narrowReaders(state, 'private', seenBy(source, readers));
  narrowLatest(state, readers);
  delete state.pastedSender;
}

/** What a child has read can reach its parent, whether or not the host reports the child's answer. */
export function noteReadsOfChild(state: SessionState, child: SessionState): void {
  for (const name of child.sources ?? []) noteSource(state, name);
  if (child.untrusted) state.untrusted = true;
  if (child.private) narrowReaders(state, 'private', child.private);
  if (child.private) narrowLatest(state, child.private.readers);
  if (child.told) narrowReaders(state, 'told', child.told);
}

function noteSource(state: SessionState, name: string): void {
  const { sources = [] } = state;
  const hasRoom = sources.length < MOST_SOURCES || name.startsWith('tool:');
  if (hasRoom && !sources.includes(name)) state.sources = [...sources, name];
}

function narrowLatest({ latest }: SessionState, readers: string[]): void {
  if (latest)
    latest.readers = (latest.readers ?? readers.slice(0, MOST_READERS)).filter((one) => readers.includes(one));
}

export function noteWording(state: SessionState, wording: string[] | undefined): void {
  if (wording) state.latest = { wording };
  else delete state.latest;
}

function seenBy(first: Source, readers: string[]): Private {
  return { first, readers: readers.slice(0, MOST_READERS), unseen: {} };
}

function narrowReaders(state: SessionState, which: 'private' | 'told', added: Private): void {
  const all = state[which] ?? structuredClone(added);
  const now = new Set(added.readers);
  for (const reader of all.readers) if (!now.has(reader)) all.unseen[reader] = added.unseen[reader] ?? added.first;
  state[which] = { ...all, readers: all.readers.filter((reader) => now.has(reader)) };
}

/** When the user turns to a new task, what they told for the last one becomes private to those whom it was sent to. */
export function noteSaid(state: SessionState, message: Source, turn: Turn, audience: KnownAudience): void {
  const { task } = state;
  if (task?.telling && !continues(task, turn)) narrowReaders(state, 'told', seenBy(task.telling, task.sentTo ?? []));
  if (audience.isPrivate) narrowReaders(state, 'told', seenBy(message, []));
  state.task = taskAfter(task, message, turn, audience);
}

export function noteSent({ task }: SessionState, recipients: string[]): void {
  if (task) task.sentTo = [...new Set([...(task.sentTo ?? []), ...recipients])].slice(0, MOST_READERS);
}

/** The first thing that the session read or was told, and `party` could not see. */
export function unseenBy(state: SessionState, party: string): Source | undefined {
  const hidden = [state.private, state.told].find((things) => things && !things.readers.includes(party));
  return hidden && (hidden.unseen[party] ?? hidden.first);
}

/** The name of the first private thing that the session read, and that came from no place. */
export function readOutside(places: string, { private: read }: SessionState): string | undefined {
  return read && unseenBy({ private: read }, places)?.name;
}

export function placeName({ kind, value }: Pick<Destination, 'kind' | 'value'>): string {
  return `${kind} ${value.toLowerCase()}`;
}

/** Past the limit, one entry that no result can clear stands for all others of a kind. */
export function noteShown(state: SessionState, place: string): void {
  const { shown = [] } = state;
  if (shown.includes(place)) return;
  state.shown = [...new Set([...shown, shown.length < MOST_PLACES ? place : place.replace(/ .*/s, ' many places')])];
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
  state.halted &&= state.halted.filter((request) => !requests.includes(request));
}

export function haltRequests(state: SessionState, requests: string[], at: number): void {
  withdrawRequests(state, requests, at);
  if (requests.length > 0) state.halted = [...new Set([...(state.halted ?? []), ...requests])];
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
