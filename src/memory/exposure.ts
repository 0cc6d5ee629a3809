import { eventsAmong } from '../origins/intake.js';
import { keptTextOf } from '../origins/kept-text.js';
import type { SessionName } from '../origins/sessions.js';
import { statement } from '../store/query.js';
import type { Store } from '../store/store.js';
import { sha256 } from '../util/digest.js';
import { DAY } from '../util/time.js';
import { type RecordRow, recordDetailOf, recordsAmong } from './rows.js';

/** How long what a session read counts for what it writes. */
export const EXPOSURE = DAY;
/** The source of the event that puts a note's text into D2, before the note's id. */
export const NOTE_SOURCE = 'memory:';

const SHOWN = 16;
const RECENT_EVENTS = 200;
const QUOTED_EVENTS = 20;
const SHORTEST_QUOTE = 12;

/** Where a note's words may have come from. */
export interface Exposure {
  /** Least trusted first. Only the newest are listed: `sessions` leads to the rest. */
  sources: string[];
  parents: string[];
  evidence: string[];
  /** The sessions from whose reading it derives. None, if it is a quotation. */
  sessions: string[];
  /** The quarantines that any of that falls under. */
  holds: string[];
  /** Some of that was revoked. */
  revoked: boolean;
}

const recentEvents = statement((db, p: SessionName & { limit: number }) =>
  db
    .selectFrom('events')
    .select(['id', 'at', 'type', 'source', 'digest'])
    .where('agent', '=', p.agent)
    .where('session', '=', p.session)
    .orderBy('id', 'desc')
    .limit(p.limit),
);

type Since = SessionName & { since: number };

const recentReads = statement((db, p: Since) =>
  db
    .selectFrom('record_reads')
    .select('record')
    .where('agent', '=', p.agent)
    .where('session', '=', p.session)
    .where('at', '>', p.since)
    .orderBy('at', 'desc')
    .limit(RECENT_EVENTS),
);

const spoiledReads = statement((db, p: Since) =>
  db
    .selectFrom('record_reads')
    .crossJoin('records')
    .leftJoin('record_holds', 'record_holds.record', 'records.id')
    .select(['state', 'record_holds.source'])
    .distinct()
    .whereRef('records.id', '=', 'record_reads.record')
    .where('record_reads.agent', '=', p.agent)
    .where('session', '=', p.session)
    .where('at', '>', p.since),
);

const quarantinesRead = statement((db, p: Since) =>
  db
    .selectFrom('memory_stops')
    .select('source')
    .where('agent', '=', p.agent)
    .where(({ exists, selectFrom }) =>
      exists(
        selectFrom('events')
          .select('id')
          .where('agent', '=', p.agent)
          .whereRef('events.source', '=', 'memory_stops.source')
          .where('session', '=', p.session)
          .where('events.at', '>', p.since),
      ),
    ),
);

async function eventsOf(store: Store, agent: string, sessions: string[], limit: number) {
  const events = await store.read(sessions.map((session) => recentEvents({ agent, session, limit })));
  return events.flat().sort((a, b) => (a.id < b.id ? 1 : -1));
}

/** The id of the user's message that `text` is, whole, in one of the sessions. */
export async function userMessageOf(store: Store, agent: string, sessions: string[], text: string) {
  const digest = sha256(text.trim());
  return (await eventsOf(store, agent, sessions, 10 * RECENT_EVENTS)).find((event) => event.digest === digest)?.id;
}

/** What a note inherits. A quotation has the sources that hold it; anything else has all that `sessions` read. */
export async function exposureOf(
  store: Store,
  agent: string,
  sessions: string[],
  text: string,
  stated: RecordRow[],
  now: number,
): Promise<Exposure> {
  const since = now - EXPOSURE;
  const events = (await eventsOf(store, agent, sessions, RECENT_EVENTS)).filter(({ at }) => at > since);
  const plain = { parents: [], sessions: [], holds: [], revoked: false };

  const digest = sha256(text.trim());
  const message = events.find((event) => event.digest === digest);
  if (message) return { ...plain, sources: ['user'], evidence: [message.id] };

  const noteIdOf = ({ source }: { source: string }): string =>
    source.startsWith(NOTE_SOURCE) ? source.slice(NOTE_SOURCE.length) : '';
  const ours = async (ids: string[]) => (await store.all(recordsAmong({ ids }))).filter((row) => row.agent === agent);
  const notes = await ours(events.map(noteIdOf).filter(Boolean));
  const noteIds = new Set(notes.map(({ id }) => id));
  const outside = events.filter((event) => event.type !== 'user_message' && !noteIds.has(noteIdOf(event)));

  const inEach = <Q>(build: (session: Since) => Q): Q[] => sessions.map((session) => build({ agent, session, since }));
  const readIds = [...new Set((await store.read(inEach(recentReads))).flat().map(({ record }) => record))];
  const read = [...stated, ...(await ours(readIds))];

  // A tool's result, a parent's task or a recalled text may be an echo, which would hide where the words came from.
  const isFirstHand = sessions.length === 1 && stated.length === 0 && !read.some((row) => holds(row.text, text));
  const contents = outside.filter(({ type, source }) => type === 'content' && !source.startsWith('call:'));
  const quoted = isFirstHand ? await holdersOf(store, text, contents.slice(0, QUOTED_EVENTS)) : [];
  if (quoted.length > 0) return { ...plain, sources: ranked(quoted, []), evidence: quoted.map(({ id }) => id) };

  const spoiled = (await store.read(inEach(spoiledReads))).flat();
  const quarantined = (await store.read(inEach(quarantinesRead))).flat();
  // The session's own notes stand in for events that are too old to be listed.
  const carried = [...read, ...notes.slice(-SHOWN)].filter((row) => recordDetailOf(row).jwt === undefined);
  return {
    sources: ranked(
      outside,
      carried.flatMap((row) => recordDetailOf(row).sources),
    ),
    parents: [...new Set([...stated.map(({ id }) => id), ...readIds.slice(0, SHOWN)])],
    evidence: outside.slice(0, SHOWN).map(({ id }) => id),
    sessions,
    holds: [...spoiled, ...quarantined].flatMap(({ source }) => source ?? []),
    revoked: [...spoiled, ...stated].some(({ state }) => state === 'revoked'),
  };
}

function holds(text: string, quote: string): boolean {
  return text.includes(quote.trim());
}

async function holdersOf<Event extends { id: string }>(store: Store, text: string, events: Event[]): Promise<Event[]> {
  if (text.length < SHORTEST_QUOTE) return [];
  const texts = await store.all(eventsAmong({ ids: events.map(({ id }) => id) }));
  const holders = new Set(texts.filter((event) => holds(keptTextOf(event) ?? '', text)).map(({ id }) => id));
  return events.filter(({ id }) => holders.has(id));
}

/** Strangers' content, then what tools gave, newest first. With neither, the words are the agent's own. */
function ranked(events: { source: string }[], carried: string[]): string[] {
  const isOwn = (source: string): boolean => source === 'user' || source === 'agent';
  const read = events.map(({ source }) => (isOwn(source) ? `content:${source}` : source));
  const sources = [...new Set([...read, ...carried.filter((source) => !isOwn(source))])];
  const isTool = (source: string): number => Number(source.startsWith('tool:'));
  return sources.length > 0 ? sources.sort((a, b) => isTool(a) - isTool(b)).slice(0, SHOWN) : ['agent'];
}
