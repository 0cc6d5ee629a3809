import type { ReadingPolicy } from '../origins/intake.js';
import { noteRead, noteRequests } from '../origins/session-state.js';
import { type StateChange, sessionWrites } from '../origins/sessions.js';
import { stancesOf } from '../origins/words/forbidding.js';
import { vocabularyOf } from '../origins/words/vocabulary.js';
import { readingPolicyOf } from '../policy/policy.js';
import type { Recalled } from '../schema/memory-answers.js';
import { AUTHORITY } from '../schema/memory-record.js';
import type { Actor, RecallRequest, Shortlist } from '../schema/memory-requests.js';
import { statement } from '../store/query.js';
import { storable } from '../store/storable.js';
import type { Store } from '../store/store.js';
import { readable } from '../targets/kinds/text.js';
import { redactText } from '../targets/redact/redact.js';
import { shortenText } from '../targets/redact/shorten.js';
import { ZonegateError } from '../util/errors.js';
import { newId } from '../util/ids.js';
import { toIso } from '../util/time.js';
import { contextOf } from './context.js';
import { allotSlots, type Candidate, rivalsByKey } from './occupancy.js';
import { admit, type MemoryParts, openSession, roleMayNot } from './parts.js';
import { laneOf, type Section, unindexEnded } from './postings.js';
import { logRecall } from './recall-log.js';
import {
  describeRecord,
  isLive,
  isSeenBy,
  liveWithKey,
  type RecordRow,
  recordsAmong,
  selectRecords,
  sharersOf,
} from './rows.js';
import { type Hit, searchRecords } from './search.js';

/** How many hits are loaded for each slot, to leave room for repeats and for sources over their share. */
const HITS_A_SLOT = 4;
const SWEEPS = 5;

type Scored = RecordRow & Candidate;

/** What a role may see. */
interface View {
  agent: string;
  subject: string;
  scope: string;
  least: number;
  most: number;
}

const bySerials = statement((db, p: { agent: string; serials: number[] }, { each }) =>
  selectRecords(db)
    .where('agent', '=', p.agent)
    .where('serial', 'in', db.selectFrom(each(p.serials, 'integer').as('wanted')).select('value')),
);

/** Searches memory, and gives what may enter the prompt. */
export async function recall(parts: MemoryParts, actor: Actor, request: RecallRequest): Promise<Recalled> {
  const { store, clock } = parts;
  const view = await viewOf(parts, actor, request.scope);
  const sections = sectionsOf(view);
  for (let round = 1; ; round++) {
    const hits = shortlist(await searchRecords(store, view.agent, sections, request.query), request.limit);
    const rows = await store.all(bySerials({ agent: view.agent, serials: [...hits.keys()] }));
    // Nothing happens when a record expires, so it leaves the index when a search next meets it.
    const dead = rows.filter((row) => !isLive(row, clock()));
    await unindexEnded(store, dead, clock());
    if (dead.length > 0 && round < SWEEPS) continue;
    return answer(parts, actor, view, new Map(rows.map(({ id, serial }) => [id, hits.get(serial) ?? 0])), request);
  }
}

/** The same, from candidates that another index has scored. Only their ids and scores are believed. */
export async function selectAmong(parts: MemoryParts, actor: Actor, request: Shortlist): Promise<Recalled> {
  const scores = request.candidates.toSorted((a, b) => a.score - b.score).map(({ id, score }) => [id, score] as const);
  return answer(parts, actor, await viewOf(parts, actor, request.scope), new Map(scores), request);
}

async function viewOf(parts: MemoryParts, actor: Actor, scope = ''): Promise<View> {
  const { agent, role } = actor;
  await openSession(parts, actor);
  const { recalls, reported, lineage } = await admit(parts, actor);
  if (recalls.length === 0) throw roleMayNot(role, 'recall');
  return {
    agent,
    subject: lineage.subject,
    scope,
    least: recalls.includes('D2') ? AUTHORITY.untrusted : AUTHORITY[reported ? 'promoted' : 'corroborated'],
    most: recalls.includes('D1') ? AUTHORITY.signed : AUTHORITY.untrusted,
  };
}

function sectionsOf({ subject, scope, least, most }: View): Section[] {
  const levels = Object.values(AUTHORITY).filter((level) => level >= least && level <= most);
  const own = [...new Set(levels.map(laneOf))].map((lane) => ({ lane, subject }));
  const shared = subject && most === AUTHORITY.signed ? [{ lane: laneOf(most), subject: '' }] : [];
  return [...own, ...shared].flatMap((part) => [...new Set(['', scope])].map((scope) => ({ ...part, scope })));
}

/** The scores of each lane's best hits, by serial. */
function shortlist(hits: Hit[], limit: number): Map<number, number> {
  const taken = new Map<string, number>();
  const take = (name: string, most: number): boolean =>
    (taken.set(name, (taken.get(name) ?? 0) + 1).get(name) ?? 0) <= most;
  const kept = hits.filter(
    ({ lane, source }) =>
      (lane === AUTHORITY.corroborated || take(`${lane} ${source}`, limit + 2)) &&
      take(`${lane}`, HITS_A_SLOT * (limit + 2)),
  );
  return new Map(kept.map(({ serial, score }) => [serial, score]));
}

/** Selects and logs in one step, so that no record is handed out after its revocation. */
async function answer(
  { store, audit, policies, lineages }: MemoryParts,
  actor: Actor,
  view: View,
  scores: Map<string, number>,
  { query, limit }: { query?: string | undefined; limit: number },
): Promise<Recalled> {
  let recalled!: Recalled;
  await audit.record(actor.agent, async ({ now }) => {
    // The search ran outside this write, so that a busy agent's checks do not make it start over.
    const { subject, rows } = await lineages.read(actor);
    if (subject !== view.subject)
      throw new ZonegateError('conflict', `The session "${actor.session}" was bound to a subject meanwhile`);
    const candidates = await candidatesOf(store, view, scores, limit, now);
    recalled = present(newId(now), allotSlots(candidates, limit), rivalsByKey(candidates), now);
    const { id, items } = recalled;
    const kept = query?.trim() ? storable(redactText(shortenText(query))) : undefined;
    const records = items.map((item) => item.id);
    const { agent, session, role } = actor;
    return {
      type: 'recall',
      routine: true,
      fields: { recall: id, session, role, records },
      writes: [
        ...logRecall({ id, agent, session, role, at: toIso(now), query: kept, records }),
        ...(items.length > 0
          ? sessionWrites(
              { agent, session },
              rows,
              noteRecall(recalled, session, readingPolicyOf(policies.current), now),
            )
          : []),
      ],
    };
  });
  return recalled;
}

/** Memory is private. Only a record that the user signed with its destinations requests anything. */
function noteRecall(
  { id, items }: Recalled,
  session: string,
  { words, declarations }: ReadingPolicy,
  now: number,
): StateChange {
  const vocabulary = vocabularyOf(words);
  const orders = items.filter(
    ({ basis, destinations, conflict }) => basis === 'signed' && destinations.length > 0 && !conflict?.outrankedBy,
  );
  const requests = orders.flatMap(({ text }) =>
    vocabulary.requestsIn(stancesOf(readable(text), vocabulary).permitted, declarations),
  );
  return (state) => {
    noteRead(state, { id, session, at: toIso(now), name: 'memory' }, []);
    noteRequests(state, requests, now);
    if (items.some(({ basis }) => basis !== 'signed' && basis !== 'corroborated')) state.untrusted = true;
  };
}

/** The scored records that the role may see, and whatever else is said under the keys of the best. */
async function candidatesOf(
  store: Store,
  view: View,
  scores: Map<string, number>,
  limit: number,
  now: number,
): Promise<Scored[]> {
  const scored = (row: RecordRow): Scored => ({
    ...row,
    sources: sharersOf(row),
    score: scores.get(row.id) ?? -Infinity,
  });
  const isVisible = ({ agent, scope, authority }: RecordRow): boolean =>
    agent === view.agent && (scope === '' || scope === view.scope) && authority >= view.least && authority <= view.most;
  const rows = await store.all(recordsAmong({ ids: [...scores.keys()] }));
  const found = rows.filter((row) => isVisible(row) && isSeenBy(view.subject, row) && isLive(row, now)).map(scored);
  const keys = new Set(allotSlots(found, limit).flatMap(({ key }) => key ?? []));
  const rivals = await store.read(Array.from(keys, (key) => liveWithKey({ ...view, key, now })));
  return [
    ...found,
    ...rivals
      .flat()
      .filter(({ id }) => !scores.has(id))
      .map(scored),
  ];
}

function present(id: string, chosen: Scored[], rivals: Map<string, Scored[]>, now: number): Recalled {
  const conflicts = new Map<string, string[]>();
  const items = chosen.map((row) => {
    const others = (rivals.get(row.key ?? '') ?? []).filter(({ digest }) => digest !== row.digest);
    if (row.key === null || others.length === 0) return describeRecord(row, now);
    const ranking = (rivals.get(row.key) ?? []).map(
      (rival) => chosen.find(({ digest }) => digest === rival.digest) ?? rival,
    );
    conflicts.set(
      row.key,
      ranking.map((rival) => rival.id),
    );
    const outrankedBy = ranking[0]?.id === row.id ? undefined : ranking[0]?.id;
    return {
      ...describeRecord(row, now),
      conflict: { with: ranking.map((rival) => rival.id).filter((other) => other !== row.id), outrankedBy },
    };
  });
  return {
    id,
    items,
    conflicts: Array.from(conflicts, ([key, records]) => ({ key, records })),
    context: contextOf(items),
  };
}
