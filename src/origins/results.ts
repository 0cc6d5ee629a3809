import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Query } from '../store/query.js';
import { channelName } from '../targets/kinds/channel.js';
import { snapshotOf } from '../targets/kinds/file-system.js';
import { ifValid } from '../targets/kinds/invalid-value.js';
import { parseUrl } from '../targets/kinds/url.js';
import { nameOf, namesOf } from '../targets/names.js';
import { behaviourOf } from '../targets/tools/behaviour.js';
import type { Behaviour } from '../targets/tools/declarations.js';
import { fieldsCalled, isSet, select } from '../targets/tools/selectors.js';
import { flatArguments } from '../targets/tools/wrappers.js';
import { isObject, type JsonObject } from '../util/json.js';
import { runsOf } from '../util/slices.js';
import { takeAuthored } from './authors.js';
import { type CallDetail, type CallName, findCall, finishCall } from './calls.js';
import { isEmpty, noteUntrustedRead, readContent, scanned } from './content.js';
import { itemsIn } from './deletions/items.js';
import { saveNotes } from './deletions/notes.js';
import { Echoes } from './echoes.js';
import { giveOriginInSession, keysOf } from './evidence.js';
import { type EventParts, eventRow, type Intake, type Stamp } from './intake.js';
import { isEcho } from './lookup-names.js';
import { saveMembers } from './members.js';
import { namesakesAmong } from './namesakes.js';
import { LINKED } from './origin-names.js';
import { payloadOf } from './payload.js';
import { type LabelledValue, type ResultRow, rowsOf, textsAmong } from './rows.js';
import { textOf, withoutScheme } from './scan.js';
import { Shown } from './seen/shown.js';
import {
  NAMED_PLACES,
  noteFulfilled,
  noteSent,
  noteShown,
  PLACES,
  placeName,
  type SessionState,
} from './session-state.js';
import { linksOnOwnSite } from './site-links.js';
import { saveTrustedRows, type TrustedRows, takeTrustedRows } from './trusted-lists.js';
import { sourceTag } from './untrusted.js';
import { recordWritten, scannedArguments, useBy } from './uses.js';
import { vocabularyOf } from './words/vocabulary.js';

const ROWS_READ_A_TURN = 100;

/** What the result of a checked call shows. */
export async function readResult(parts: EventParts, stamp: Stamp & CallName, result: unknown): Promise<Intake> {
  const { store, files } = parts;
  const { agent } = stamp;
  const [call] = await store.all(findCall(stamp));
  if (!call || call.shared) {
    const intake = await readContent(
      parts,
      stamp,
      { source: `call:${stamp.call}`, text: textOf(result) },
      result ?? null,
    );
    return { ...intake, last: call ? [finishCall(call)] : [] };
  }

  const reading = await parts.reading();
  const detail: CallDetail = JSON.parse(call.detail);
  const behaviour = behaviourOf(reading.declarations, call.tool, detail.args);
  const event = { ...stamp, source: `tool:${call.tool}` };
  const written = await scannedArguments(detail);
  const echoes = new Echoes(agent, written, detail);
  const isAllowed = call.state === 'allowed';

  const payload = payloadOf(result, behaviour.decode);
  const { unread, rest } = rowsOf(payload.value, behaviour, { files: snapshotOf(files), cwd: detail.cwd }, detail.args);
  const rows: ResultRow[] = [];
  const lists: TrustedRows[] = [];
  const labelled: LabelledValue[] = [];
  const labels: Query[] = [];
  for (const run of runsOf(unread, ROWS_READ_A_TURN)) {
    if (rows.length > 0) await nextTurn();
    const found = run.map((read) => read());
    const values = found.flatMap((row) => row.values);
    const news = values.filter(({ origin, destination }) => origin !== 'trusted' && !isEcho(destination, echoes));
    rows.push(...found);
    for (const value of news) labelled.push(value);
    if (!isAllowed) continue;
    labels.push(...giveLabels(event, [...news, ...(await namesakesAmong(parts, event, news))]));
    const trusted = values.filter(({ origin }) => origin === 'trusted');
    if (trusted.length > 0) lists.push(await takeTrustedRows(parts, event, trusted, { echoes, reading }));
  }
  const authored = await takeAuthored(event, isAllowed ? rows.flatMap((row) => row.written ?? []) : [], reading);

  // A trusted value must not enter D2 as a part of the text that held it.
  const trusted = new Set([...lists.flatMap(({ texts }) => texts), ...(payload.parsed ? [payload.parsed] : [])]);
  const decoded = [...rows.flatMap((row) => row.decoded), ...(payload.parsed ? [payload.value, payload.between] : [])];
  const whole = decoded.length > 0 ? [result, decoded] : result;
  const shown = new Shown(event, echoes);
  const scan = await scanned(textOf(whole, trusted), whole, shown.addWord);
  for (const { destination } of labelled) scan.names.add(withoutScheme(nameOf(destination)));
  const linked = isAllowed ? linksOnOwnSite(scan, result, detail.pages ?? []).filter((name) => !echoes.has(name)) : [];

  const items = isAllowed ? itemsIn(result, behaviour, detail.args, stamp, vocabularyOf(reading.words)) : [];

  const noteDone = (state: SessionState): void => {
    for (const place of placesShown(behaviour, detail.args)) noteShown(state, place);
    if (!isAllowed || isFailure(result)) return;
    noteFulfilled(state, vocabularyOf(reading.words).requestsEndingWith(call.tool, behaviour));
    if (detail.recipients) noteSent(state, detail.recipients);
  };

  return {
    row: eventRow(stamp, 'tool_result', event.source, result),
    change(state) {
      if (payload.rest || !isEmpty(payload.value))
        noteUntrustedRead(state, stamp, event.source, audienceOf(rest || payload.rest ? [] : rows, behaviour, detail));
      noteDone(state);
      for (const { change } of [...lists, authored]) change(state);
    },
    changeParent: noteDone,
    writes: [
      ...(await recordWritten(store, stamp, written, detail, useBy(call.tool, detail, reading.words))),
      ...(await shown.writes(store, scan)),
      ...labels,
      ...giveOriginInSession(stamp, keysOf(agent, linked), LINKED, sourceTag(agent, event.source)),
      ...saveTrustedRows(event, lists),
      ...authored.writes,
      ...saveNotes(
        event,
        items.map((item) => ({ item })),
      ),
      ...saveMembers(event, isAllowed ? rows.flatMap(({ groups }) => groups) : []),
    ],
    last: [finishCall(call)],
  };
}

/** As the clients report what a tool threw, and as MCP marks an error. */
function isFailure(result: unknown): boolean {
  return isObject(result) && (result.isError === true || (Boolean(result.error) && Object.keys(result).length === 1));
}

function giveLabels(event: Stamp & { source: string }, values: LabelledValue[]): Query[] {
  return [...new Set(values.map(({ origin }) => origin))].flatMap((label) => {
    const names = values.filter(({ origin }) => origin === label).flatMap(({ destination }) => namesOf(destination));
    return giveOriginInSession(event, keysOf(event.agent, names), label, sourceTag(event.agent, event.source));
  });
}

/** The parties that could see every row. Nothing, if the result is public. */
function audienceOf(
  rows: ResultRow[],
  behaviour: Behaviour,
  { args, recipients = [], pages = [] }: CallDetail,
): string[] | undefined {
  if (behaviour.public && pages.every((page) => ifValid(() => parseUrl(page))?.public)) return undefined;
  const [first, ...others] = rows.filter(({ isPublic }) => !isPublic);
  if (!first && rows.length > 0) return undefined;
  let audience = first?.readers ?? [];
  for (const row of others) {
    const readers = new Set(audience.length > 0 ? row.readers : []);
    audience = audience.filter((reader) => readers.has(reader));
  }
  const places = comesFromPlace(behaviour, args) ? [PLACES, NAMED_PLACES] : behaviour.names_only ? [NAMED_PLACES] : [];
  // The receipt of a message tells its recipients nothing new.
  return [...new Set([...places, ...audience, ...recipients])];
}

/** Those that were no target, and so were not noted when the call was checked. */
function placesShown({ params = {}, within }: Behaviour, args: JsonObject): string[] {
  return Object.entries(params).flatMap(([name, { shows: kind }]) =>
    typeof kind === 'string'
      ? textsAmong(fieldsCalled(flatArguments(args, within), name)).map((value) =>
          placeName({ kind, value: channelName(value) }),
        )
      : [],
  );
}

/** Whether a result is a place's content, or the receipt of a write to one. */
function comesFromPlace({ params = {}, within }: Behaviour, args: JsonObject): boolean {
  return Object.entries(params).some(
    ([selector, { shows, apart }]) => (shows || apart) && isSet(select(flatArguments(args, within), selector)),
  );
}
