import { NOTE_SOURCE } from '../memory/exposure.js';
import { eventsAmong } from '../origins/intake.js';
import { storedSource } from '../origins/source.js';
import type { RecordInfo } from '../schema/memory-record.js';
import type { TraceStep } from '../schema/trace.js';
import type { Store } from '../store/store.js';
import type { Agents } from '../util/agents.js';
import { type Page, pageOf } from '../util/pages.js';
import { toIso } from '../util/time.js';
import { excerptOf } from './excerpt.js';
import { forReading, recallsOf, recordsTouching } from './memory-trail.js';
import type { ReviewParts } from './parts.js';
import { searchLog } from './search.js';
import { agentsWithEvents, eventsFrom, sightingsOf, valuesIn } from './sightings.js';
import { asLogged } from './spelling.js';
import { type TermKind, toTerm } from './terms.js';

export interface TraceRequest {
  subject: string;
  agents: Agents;
  after?: string | undefined;
  limit: number;
}

/** A source such as a mailbox's tool has no end of events, so only the values of its first ones are followed. */
const FOLLOWED = { events: 20, values: 200 };
const VALUES_SHOWN = 20;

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

const byId = (a: { id: string }, b: { id: string }): number => (a.id < b.id ? -1 : 1);

/** A page of the history of a value, or of a source by its name or id, oldest first. */
export async function trace(app: ReviewParts, request: TraceRequest): Promise<Page<TraceStep>> {
  const { after = '', limit } = request;
  await app.auditIndex.catchUp(request.agents);
  const { single } = request.agents;
  const named = single === undefined ? await app.store.all(agentsWithEvents({})) : [{ name: single }];
  const agents = named.map(({ name }) => name).filter((name) => request.agents.has(name));
  const wider = { ...request, after, limit: limit + 1 };
  const records = await recordsTouching(app, request.subject, request.agents);
  const found = [
    ...(await sightingSteps(app.store, agents, wider)),
    ...(await memorySteps(app, records, wider)),
    ...(await logSteps(app, agents, records, wider)),
  ];
  return pageOf(found.sort(byId), limit, ({ id }) => id);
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

async function valuesOf(store: Store, events: string[], limit: number): Promise<string[][]> {
  const named = await store.read(events.map((event) => valuesIn({ event, limit })));
  return named.map((rows) => rows.map(({ value }) => value));
}

async function sightingSteps(store: Store, agents: string[], page: TracePage): Promise<TraceStep[]> {
  const own = await eventsOfSource(store, agents, page);
  const values = await valuesOf(store, own, VALUES_SHOWN);
  const ids = new Set(own);
  for (const agent of agents) for (const id of await sightingsOf(store, page.subject, { ...page, agent })) ids.add(id);
  const events = await store.all(eventsAmong({ ids: [...ids].sort().slice(0, page.limit) }));
  return events
    .filter(({ agent }) => agents.includes(agent))
    .map(({ text, at, call: _, digest: __, ...event }) => {
      const named = values[own.indexOf(event.id)];
      const excerpt = excerptOf(text, named ? named[0] : asLogged(page.subject));
      return { kind: 'sighting', ...event, at: toIso(at), excerpt, values: named };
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
async function logSteps(
  { store, audit }: ReviewParts,
  agents: string[],
  records: RecordInfo[],
  page: TracePage,
): Promise<TraceStep[]> {
  const { subject, after, limit } = page;
  const find = (kind: TermKind, texts: string[], above: string): Promise<string[]> =>
    searchLog(
      store,
      { agents: page.agents, type: TRACED, above, terms: { [kind]: texts.map((text) => toTerm(kind, text)) } },
      'asc',
      limit,
    );
  const sources = [storedSource(subject), ...records.map(({ id }) => NOTE_SOURCE + id)];
  const ids = [...(await find('source', sources, after)), ...(await find('value', [asLogged(subject)], after))];

  const events = await eventsOfSource(store, agents, { subject, after: '', limit: FOLLOWED.events });
  const [first] = events;
  if (first !== undefined) {
    const values = [...new Set((await valuesOf(store, events, FOLLOWED.values)).flat())].slice(0, FOLLOWED.values);
    ids.push(...(await find('value', values, [first, after].sort()[1] ?? after)));
  }
  const entries = await audit.records([...new Set(ids)].sort().slice(0, limit));
  return entries.map((entry) => ({
    kind: entry.type === 'decision' ? 'decision' : 'change',
    ...{ id: entry.id, at: entry.at, agent: entry.agent },
    session: typeof entry.session === 'string' ? entry.session : undefined,
    entry,
  }));
}
