import { NOTE_SOURCE } from '../memory/exposure.js';
import { eventsAmong } from '../origins/intake.js';
import { storedSource } from '../origins/source.js';
import type { RecordInfo } from '../schema/memory-record.js';
import type { Trace, TraceStep } from '../schema/trace.js';
import { statement } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { Agents } from '../util/agents.js';
import { valueOfKey } from '../util/domain-first.js';
import { pageOf } from '../util/pages.js';
import { toIso } from '../util/time.js';
import { answersTo, grantChanges } from './answers.js';
import { forReading, recallsOf, recordsTouching } from './memory-trail.js';
import type { ReviewParts } from './parts.js';
import { passageOf } from './passage.js';
import { withRan } from './ran.js';
import { countCalls, latestThatRan } from './reach.js';
import { type Search, searchLog, searchOf } from './search.js';
import { agentsWithEvents, countValuesIn, eventsFrom, sightingsOf, valuesIn } from './sightings.js';
import { asLogged, withoutWildcards } from './spelling.js';
import { toTerm } from './terms.js';

export interface TraceRequest {
  subject: string;
  agents: Agents;
  /** Only the calls that ran, or only those that did not. */
  ran?: boolean | undefined;
  after?: string | undefined;
  limit: number;
}

/** A source such as a mailbox's tool has no end of events, so only the values of its first ones are followed. */
const FOLLOWED = { events: 20, values: 200 };

/** The writing of a note is left out, since the note itself is a step. */
const TRACED = [
  'decision',
  'grant',
  'record_promoted',
  'promotion_refused',
  'record_revoked',
  'source_quarantined',
  'source_released',
];

const anyErasure = statement((db, _: object) => db.selectFrom('erasures').select('at').limit(1));

const byId = (a: { id: string }, b: { id: string }): number => (a.id < b.id ? -1 : 1);

/** A page of the history of a value, a domain or a folder, or of a source by its name or id, oldest first. */
export async function trace(app: ReviewParts, request: TraceRequest): Promise<Trace> {
  const { after = '', limit } = request;
  await app.auditIndex.catchUp(request.agents);
  const { single } = request.agents;
  const named = single === undefined ? await app.store.all(agentsWithEvents({})) : [{ name: single }];
  const agents = named.map(({ name }) => name).filter((name) => request.agents.has(name));
  const wider = { ...request, after, limit: limit + 1 };
  const records = await recordsTouching(app, request.subject, request.agents);
  const searches = await searchesFor(app.store, agents, records, request);
  const calls = await latestThatRan(app, searches);

  const ids = await firstMatches(app.store, searches, wider);
  const found: TraceStep[] = [];
  if (request.ran === undefined) {
    ids.push(...(await answersTo(app.store, searches, wider)), ...(await grantChanges(app, searches, calls, wider)));
    found.push(...(await sightingSteps(app, agents, wider)), ...(await memorySteps(app, records, wider)));
  }
  found.push(...(await logSteps(app, [...new Set(ids)].sort().slice(0, wider.limit))));
  const { items: steps, next } = pageOf(found.sort(byId), limit, ({ id }) => id);
  const erased = (await app.store.all(anyErasure({}))).length > 0 || undefined;
  return { reach: after ? undefined : { ...(await countCalls(app.store, searches)), calls }, steps, erased, next };
}

type TracePage = TraceRequest & { after: string };

async function eventsOfSource(
  store: Store,
  agents: string[],
  { subject, after, limit }: Omit<TracePage, 'agents'>,
): Promise<string[]> {
  const [itself = [], ...named] = await store.read([
    eventsAmong({ ids: [subject] }),
    ...agents.map((agent) => eventsFrom({ agent, source: storedSource(subject), after, limit })),
  ]);
  const visible = itself.filter(({ id, agent }) => id > after && agents.includes(agent));
  return [...visible, ...named.flat()]
    .map(({ id }) => id)
    .sort()
    .slice(0, limit);
}

async function valuesOf(store: Store, events: string[]): Promise<string[][]> {
  const named = await store.read(events.map((event) => valuesIn({ event, limit: FOLLOWED.values })));
  return named.map((rows) => rows.map(({ value }) => valueOfKey(value)).sort());
}

async function sightingSteps(
  { store, policies }: ReviewParts,
  agents: string[],
  page: TracePage,
): Promise<TraceStep[]> {
  const { declarations } = await policies.refresh();
  const own = await eventsOfSource(store, agents, page);
  const values = await valuesOf(store, own);
  const counts = await store.read(own.map((event) => countValuesIn({ event })));
  const ids = new Set(own);
  for (const agent of agents) for (const id of await sightingsOf(store, page.subject, { ...page, agent })) ids.add(id);
  const events = await store.all(eventsAmong({ ids: [...ids].sort().slice(0, page.limit) }));
  return events
    .filter(({ agent }) => agents.includes(agent))
    .map(({ text, packed, at, call: _, digest: __, ...event }) => {
      const index = own.indexOf(event.id);
      const named = values[index];
      const moreValues = (named && (counts[index]?.[0]?.count ?? 0) - named.length) || undefined;
      const sought = named ? named[0] : asLogged(withoutWildcards(page.subject));
      const passage = passageOf({ ...event, text, packed }, declarations, sought);
      return { kind: 'sighting', ...event, at: toIso(at), ...passage, values: named, moreValues };
    });
}

async function memorySteps(app: ReviewParts, records: RecordInfo[], page: TracePage): Promise<TraceStep[]> {
  const written = records
    .filter(({ id }) => id > page.after)
    .map((record): TraceStep => {
      const { id, createdAt: at, agent, session } = record;
      return { kind: 'record', id, at, agent, session, record: forReading(record) };
    });
  const ids = new Set(records.map(({ id }) => id));
  const recalled = (await recallsOf(app, records, page)).map(
    ({ query: _, records: given, ...recall }): TraceStep => ({
      kind: 'recall',
      ...recall,
      records: given.filter((id) => ids.has(id)),
    }),
  );
  return [...written, ...recalled];
}

/** A decision names only the first source of a value. A later source is linked to it by the value. */
async function searchesFor(
  store: Store,
  names: string[],
  records: RecordInfo[],
  { subject, agents }: TraceRequest,
): Promise<Search[]> {
  const sources = [storedSource(subject), ...records.map(({ id }) => NOTE_SOURCE + id)];
  const searches = [
    { agents, terms: { source: { keys: sources.map((source) => toTerm('source', source)) } } },
    await searchOf(store, { agents, value: asLogged(subject) }),
  ];
  const events = await eventsOfSource(store, names, { subject, after: '', limit: FOLLOWED.events });
  const values = [...new Set((await valuesOf(store, events)).flat())].slice(0, FOLLOWED.values);
  if (values.length === 0) return searches;
  const keys = values.map((value) => toTerm('value', value));
  return [...searches, { agents, above: events[0], terms: { value: { keys } } }];
}

async function firstMatches(store: Store, searches: Search[], { ran, after, limit }: TracePage): Promise<string[]> {
  const found = searches.map(({ above = '', ...search }) =>
    searchLog(store, { ...search, ran, type: TRACED, above: above > after ? above : after }, 'asc', limit),
  );
  return (await Promise.all(found)).flat();
}

async function logSteps({ store, audit }: ReviewParts, ids: string[]): Promise<TraceStep[]> {
  const entries = await withRan(store, await audit.records(ids));
  return entries.map((entry) => ({
    kind: entry.type === 'decision' ? 'decision' : 'change',
    ...{ id: entry.id, at: entry.at, agent: entry.agent },
    session: typeof entry.session === 'string' ? entry.session : undefined,
    entry,
  }));
}
