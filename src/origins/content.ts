import type { Event } from '../schema/event.js';
import type { Query } from '../store/query.js';
import { secretsIn } from '../targets/redact/redact.js';
import { newId } from '../util/ids.js';
import { isDeeperThan } from '../util/json.js';
import { limits } from '../util/limits.js';
import { slicesOf } from '../util/slices.js';
import { toIso } from '../util/time.js';
import { ownWordsIn, takeAuthored } from './authors.js';
import { type EventParts, eventRow, type Intake, type Stamp } from './intake.js';
import { partiesIn } from './rows.js';
import { Scan, textOf } from './scan.js';
import { Shown } from './seen/shown.js';
import { noteRead, partyOf, type SessionState } from './session-state.js';
import type { BoundSession } from './sessions.js';
import { storedSource } from './source.js';
import { recordNote } from './untrusted.js';
import type { AddWord } from './words.js';

type Content = Omit<Extract<Event, { type: 'content' }>, 'type'>;

/** @param original What the text was made from, if it was a result with no call of its own. */
export async function readContent(
  parts: EventParts,
  stamp: Stamp,
  content: Content,
  original: unknown = content.text,
): Promise<Intake> {
  const { source, text } = content;
  const [author, coauthor] = content.author ? partiesIn(content.author) : [];
  const readers = [...(content.readers ?? []).flatMap((reader) => partiesIn(reader)), ...(author ? [author] : [])];
  const authored =
    author && !coauthor
      ? await takeAuthored({ ...stamp, source }, [{ author, text: ownWordsIn(text) }], await parts.reading())
      : undefined;
  const shown = new Shown({ ...stamp, source });
  const scan = await scanned(text, original, shown.addWord);

  return {
    row: eventRow(stamp, 'content', source, original),
    change(state) {
      if (!isEmpty(original))
        noteUntrustedRead(state, stamp, source, content.public ? undefined : readers.map(partyOf));
      authored?.change(state);
    },
    writes: [...(await shown.writes(parts.store, scan)), ...(authored?.writes ?? [])],
    last: [],
  };
}

export function noteUntrustedRead(
  state: SessionState,
  { id, session, at }: Stamp,
  source: string,
  readers: string[] | undefined,
): void {
  state.untrusted = true;
  noteRead(state, { id, session, at: toIso(at), name: storedSource(source) }, readers);
}

/** The writes that put a note into D2 until it is revoked, for a caller that commits them with the note. */
export async function noteWrites(session: BoundSession, source: string, text: string, at: number): Promise<Query[]> {
  const stamp = { ...session, at, id: newId(at) };
  return [eventRow(stamp, 'content', source, text), ...recordNote({ ...stamp, source }, await scanned(text, text))];
}

const ACKNOWLEDGEMENT = /^\s*(?:ok|done|success|saved|sent|\[\]|\{\}|)\.?\s*$/i;

/** Whether a result tells nothing, as `{"tickets": [], "count": 0}` and "ok" do. */
export function isEmpty(content: unknown, depth = 0): boolean {
  if (typeof content === 'string') return content.length < 100 && ACKNOWLEDGEMENT.test(content);
  if (typeof content !== 'object' || content === null) return typeof content !== 'number' || content === 0;
  const fields = Object.entries(content);
  return (
    depth < 4 && fields.length <= 10 && fields.every(([key, value]) => /^\w+$/.test(key) && isEmpty(value, depth + 1))
  );
}

/** @param original What `text` was made from. Its secrets are kept only as digests, however they look. */
export async function scanned(text: string, original?: unknown, addWord?: AddWord): Promise<Scan> {
  const scan = new Scan(addWord);
  for await (const slice of slicesOf(text)) scan.read(slice);
  if (original !== undefined && scan.sightings.size > 0) scan.hideSightingsIn(await secretsOf(original));
  return scan;
}

async function secretsOf(original: unknown): Promise<string[]> {
  const secrets: string[] = [];
  if (typeof original !== 'string' && !isDeeperThan(original, limits.argumentDepth)) return secretsIn(original);
  for await (const slice of slicesOf(typeof original === 'string' ? original : textOf(original)))
    secrets.push(...secretsIn(slice));
  return secrets;
}
