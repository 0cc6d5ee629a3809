import { NOTE_SOURCE } from '../memory/exposure.js';
import { readRecord, recordsWith } from '../memory/listing.js';
import { describeRecall, recallsAmong } from '../memory/recall-log.js';
import { withoutSecrets } from '../memory/without-secrets.js';
import { eventsAmong } from '../origins/intake.js';
import type { SessionName } from '../origins/sessions.js';
import type { Decision } from '../schema/decision.js';
import type { RecallInfo } from '../schema/memory-answers.js';
import { memoryLimits, type RecordInfo } from '../schema/memory-record.js';
import { statement } from '../store/query.js';
import { shortenText } from '../targets/redact/shorten.js';
import { Agents } from '../util/agents.js';
import type { ReviewParts } from './parts.js';
import { sightingPrefixesOf, spellingsOf } from './sightings.js';

const NOTES_SHOWN = 3;

const readsInSession = statement((db, p: SessionName & { until: number; records: string[] }, { among }) =>
  db
    .selectFrom('record_reads')
    .select('recall')
    .where(({ and }) => and({ agent: p.agent, session: p.session }))
    .where('at', '<=', p.until)
    .where('record', 'in', among(p.records))
    .orderBy('at', 'desc')
    .limit(NOTES_SHOWN),
);

/** The notes that held a value before a call, with the recall that brought each to the call's session. */
export async function notesBefore(
  parts: ReviewParts,
  { at, agent, session }: Decision,
  value: string,
): Promise<{ record: RecordInfo; recall?: RecallInfo | undefined }[]> {
  const { store } = parts;
  const records = (await recordsWith(parts, { agents: Agents.only(agent), value })).filter(
    ({ createdAt }) => createdAt <= at,
  );
  if (records.length === 0) return [];
  const reads = await store.all(
    readsInSession({ agent, session, until: Date.parse(at), records: records.map(({ id }) => id) }),
  );
  const recalls = (await store.all(recallsAmong({ ids: reads.map(({ recall }) => recall) }))).map(describeRecall);
  return records
    .map((record) => ({ record, recall: recalls.find((recall) => recall.records.includes(record.id)) }))
    .sort((a, b) => Number(!a.recall) - Number(!b.recall))
    .slice(0, NOTES_SHOWN)
    .map(({ record, recall }) => ({ record: forReading(record), recall }));
}

export function forReading(record: RecordInfo): RecordInfo {
  const shown = withoutSecrets(record);
  return { ...shown, text: shortenText(shown.text, 1000) };
}

/** The records that name `subject`, or that come from it as a source. */
export async function recordsTouching(parts: ReviewParts, subject: string, agents: Agents): Promise<RecordInfo[]> {
  const find = (what: { value: string } | { prefix: string } | { source: string }): Promise<RecordInfo[]> =>
    recordsWith(parts, { ...what, agents, limit: memoryLimits.page });
  const [event] = await parts.store.all(eventsAmong({ ids: [subject] }));
  const found = await Promise.all([
    find({ source: subject }),
    ...spellingsOf(subject).map((value) => find({ value })),
    ...sightingPrefixesOf(subject).map((prefix) => find({ prefix })),
    event ? find({ source: event.source }).then((all) => all.filter(({ evidence }) => evidence.includes(subject))) : [],
    subject.startsWith(NOTE_SOURCE) ? readRecord(parts, subject.slice(NOTE_SOURCE.length), agents).catch(ifAbsent) : [],
  ]);
  return [...new Map(found.flat().map((record) => [record.id, record])).values()];
}

function ifAbsent(error: { code?: string }): never[] {
  if (error.code === 'not_found') return [];
  throw error;
}

const readsOf = statement((db, p: { record: string; after: string; limit: number }) =>
  db
    .selectFrom('record_reads')
    .select('recall')
    .where('record', '=', p.record)
    .where('recall', '>', p.after)
    .orderBy('recall')
    .limit(p.limit),
);

/** The first recalls after an id that gave any of `records`. */
export async function recallsOf(
  { store }: ReviewParts,
  records: RecordInfo[],
  page: { after: string; limit: number },
): Promise<RecallInfo[]> {
  if (records.length === 0) return [];
  const reads = await store.read(records.map(({ id }) => readsOf({ ...page, record: id })));
  const ids = [...new Set(reads.flat().map(({ recall }) => recall))].sort().slice(0, page.limit);
  return (await store.all(recallsAmong({ ids }))).map(describeRecall);
}
