import { unescape as unescapeUrl } from 'node:querystring';
import type { Event } from '../schema/event.js';
import type { Query } from '../store/query.js';
import { insertInto, selectByIds } from '../store/statements.js';
import { storable } from '../store/storable.js';
import { retryOnConflict, type Store, writeInTurns } from '../store/store.js';
import { type FileSystem, snapshotOf } from '../targets/kinds/file-system.js';
import { isAbsolute, isFileUrl } from '../targets/kinds/path.js';
import { readable } from '../targets/kinds/text.js';
import { nameOf, namesOf } from '../targets/names.js';
import { redact, redactText, secretsIn } from '../targets/redact/redact.js';
import { shortenText } from '../targets/redact/shorten.js';
import { behaviourOf, type Declarations } from '../targets/tools/declarations.js';
import { sha256 } from '../util/digest.js';
import { newId } from '../util/ids.js';
import { isDeeperThan } from '../util/json.js';
import { limits } from '../util/limits.js';
import { slicesOf } from '../util/slices.js';
import type { Clock } from '../util/time.js';
import { type CallDetail, type CallName, echoesOf, findCall, finishCall } from './calls.js';
import { evidenceAmong, giveOriginInSession, keysOf } from './evidence.js';
import { type LabelledValue, labelledValuesIn } from './fields.js';
import { keyOf } from './keys.js';
import { findInD2, lookupNamesOf } from './lookup-names.js';
import { namedIn } from './named.js';
import { phrasesIn } from './phrases.js';
import { Scan, textOf, withoutScheme } from './scan.js';
import { type SessionName, sessionsAmong } from './sessions.js';
import { storedSource } from './source.js';
import { keysOfPaths, saveUnplaced } from './unplaced-paths.js';
import { recordScan, recordSightings } from './untrusted.js';

/** An event's place and time. */
type Stamp = SessionName & { id: string; at: number };

const KEPT_TEXT_CHARS = 64 * 1024;

const insertEvent = insertInto('events', ['id', 'agent', 'session', 'at', 'type', 'source', 'call', 'digest', 'text']);

export const eventsAmong = selectByIds('events');

export interface EventsOptions {
  store: Store;
  files: FileSystem;
  clock: Clock;
  /** Those of the policy in force, even if another sidecar took it in. */
  declarations(): Promise<Declarations>;
}

/** Indexes what hosts report, as it arrives, so that a check never reads text. */
export class Events {
  constructor(private readonly options: EventsOptions) {}

  /** Gives the event's id once every later check will see it. */
  report({ agent, session }: SessionName, event: Event): Promise<string> {
    return retryOnConflict(async () => {
      const at = this.options.clock();
      const stamp = { agent, session, at, id: newId(at) };
      if (event.type === 'user_message') await this.#userMessage(stamp, event.text);
      else if (event.type === 'content') await this.#content(stamp, event.source, event.text);
      else await this.#result({ ...stamp, call: event.call }, event.result);
      return stamp.id;
    });
  }

  /** The writes of a short `content` event, for a caller that commits them with its own. */
  async contentWrites({ agent, session }: SessionName, source: string, text: string, at: number): Promise<Query[]> {
    const stamp = { agent, session, at, id: newId(at) };
    return [
      eventRow(stamp, 'content', source, text),
      ...(await recordScan(agent, await scanned(text, text), stamp.id)),
    ];
  }

  async #userMessage(stamp: Stamp, message: string): Promise<void> {
    const keys = new Set<string>();
    const scan = new Scan();
    const paths: string[][] = [];
    const secret = new Set<string>();
    for await (const slice of slicesOf(message)) {
      const text = readable(slice);
      const named = namedIn(text, true);
      const redacted = redactText(text);
      if (redacted !== text) {
        const harmless = new Set(namedIn(redacted, true).paths);
        for (const path of named.paths) if (!harmless.has(path)) secret.add(path);
      }
      paths.push(named.paths);
      for (const key of keysOf(stamp.agent, [...named.destinations.flatMap(namesOf), ...phrasesIn(text)]))
        keys.add(key);
      scan.read(redacted);
    }
    const writes = [
      ...giveOriginInSession(stamp, [...keys], 'user'),
      ...recordSightings(stamp.agent, [...scan.sightings.values()], stamp.id),
    ];
    const row = eventRow(stamp, 'user_message', 'user', message, sha256(message.trim()));
    const pathWrites = await this.#pathWrites(stamp, paths.flat(), secret);
    await writeInTurns(this.options.store, [row], writes, pathWrites);
  }

  /** Gives paths the origin `user`. Relative ones wait for the session's first cwd, unless they are `secret`. */
  async #pathWrites(stamp: Stamp, paths: string[], secret: Set<string>): Promise<Query[]> {
    if (paths.length === 0) return [];
    const { store, files } = this.options;
    const [session] = await store.all(sessionsAmong({ agent: stamp.agent, names: [stamp.session] }));
    const cwd = session?.cwd ?? undefined;
    const waiting = cwd ? [] : paths.filter((path) => !isAbsolute(path) && !isFileUrl(path) && !secret.has(path));
    return [
      ...giveOriginInSession(stamp, keysOfPaths(stamp.agent, paths, { files: snapshotOf(files), cwd }), 'user'),
      ...(waiting.length > 0 ? [saveUnplaced({ ...stamp, event: stamp.id, paths: JSON.stringify(waiting) })] : []),
    ];
  }

  async #content(stamp: Stamp, source: string, text: string, original: unknown = text, last?: Query): Promise<void> {
    const writes = await recordScan(stamp.agent, await scanned(text, original), stamp.id);
    await writeInTurns(
      this.options.store,
      [eventRow(stamp, 'content', source, displayed(original))],
      writes,
      last && [last],
    );
  }

  async #result(stamp: Stamp & CallName, result: unknown): Promise<void> {
    const { store, files, declarations } = this.options;
    const [call] = await store.all(findCall(stamp));
    if (!call || call.shared)
      return this.#content(stamp, `call:${stamp.call}`, textOf(result), result, call && finishCall(call));

    const detail: CallDetail = JSON.parse(call.detail);
    const echoes = echoesOf(stamp.agent, await scanned(withDecodings(textOf(detail.args))), detail);
    const behaviour = behaviourOf(await declarations(), call.tool, detail.args);
    const fields = labelledValuesIn(result, behaviour, { files: snapshotOf(files), cwd: detail.cwd });
    const news = fields.filter((field) => !isEcho(stamp.agent, field, echoes));
    const labelled = call.state === 'allowed' ? await this.#withoutLaundered(stamp, news) : [];

    const trusted = labelled.filter(({ origin }) => origin === 'trusted');
    const scan = await scanned(textOf(result, new Set(trusted.map(({ text }) => text))), result);
    for (const field of news) {
      if (field.origin !== 'trusted') scan.names.add(withoutScheme(nameOf(field.destination)));
    }
    const evidence = [...new Set(labelled.map(({ origin }) => origin))].flatMap((origin) => {
      const names = labelled
        .filter((field) => field.origin === origin)
        .flatMap(({ destination }) => namesOf(destination));
      return giveOriginInSession(stamp, keysOf(stamp.agent, names), origin);
    });
    const sightings = recordSightings(
      stamp.agent,
      trusted.map(({ destination }) => destination.value),
      stamp.id,
    );
    await writeInTurns(
      store,
      [eventRow(stamp, 'tool_result', `tool:${call.tool}`, displayed(result))],
      await recordScan(stamp.agent, scan, stamp.id, echoes),
      [...evidence, ...sightings, finishCall(call)],
    );
  }

  /** Leaves out the trusted fields that hold a value which the agent itself put into the world. */
  async #withoutLaundered({ agent, at }: Stamp, fields: LabelledValue[]): Promise<LabelledValue[]> {
    const keyFor = ({ destination }: LabelledValue): string => keyOf(agent, nameOf(destination)).long;
    const keys = fields.filter(({ origin }) => origin === 'trusted').map(keyFor);
    if (keys.length === 0) return fields;
    const known = await this.options.store.all(evidenceAmong({ keys, now: at }));
    const used = new Set(
      known.filter(({ origin }) => origin !== 'earlier' && origin !== 'trusted').map(({ key }) => key),
    );
    return fields.filter((field) => field.origin !== 'trusted' || !used.has(keyFor(field)));
  }
}

/** @param original What `text` was made from. Its secrets are kept only as digests, however they look. */
async function scanned(text: string, original?: unknown): Promise<Scan> {
  const scan = new Scan();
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

/** A tool may well decode or normalize its query before it echoes it. */
function withDecodings(text: string): string {
  const decoded = unescapeUrl(text).normalize('NFKC');
  return decoded === text ? text : `${text}\n${decoded}`;
}

function isEcho(agent: string, { destination }: LabelledValue, echoes: Set<number>): boolean {
  return (
    findInD2(lookupNamesOf(destination, 'send'), (name) => echoes.has(keyOf(agent, name).short) || undefined).length > 0
  );
}

function displayed(result: unknown): string {
  if (typeof result === 'string') return result;
  if (isDeeperThan(result, limits.argumentDepth)) return textOf(result);
  // Each string is redacted before JSON escapes its quotes. What lies past the kept length is not worth the time.
  let room = KEPT_TEXT_CHARS;
  return JSON.stringify(result ?? null, (field, value: unknown) => {
    if (room < 0) return undefined;
    room -= field.length + (typeof value === 'string' ? value.length : 1);
    return typeof value === 'string' ? redact(shortenText(value, KEPT_TEXT_CHARS), undefined, field) : value;
  });
}

function eventRow(
  stamp: Stamp & { call?: string },
  type: string,
  source: string,
  text: string,
  digest?: string,
): Query {
  return insertEvent({
    ...stamp,
    type,
    source: storedSource(source),
    call: stamp.call ?? null,
    digest: digest ?? null,
    text: storable(redactText(shortenText(text, KEPT_TEXT_CHARS))),
  });
}
