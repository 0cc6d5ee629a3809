import { snapshotOf } from '../targets/kinds/file-system.js';
import { ifValid } from '../targets/kinds/invalid-value.js';
import { parseUrl } from '../targets/kinds/url.js';
import { nameOf, namesOf } from '../targets/names.js';
import { type Behaviour, behaviourOf } from '../targets/tools/declarations.js';
import { takeAuthored } from './authors.js';
import { type CallDetail, type CallName, echoesOf, findCall, finishCall } from './calls.js';
import { isEmpty, noteUntrustedRead, readContent, scanned } from './content.js';
import { giveOriginInSession, keysOf } from './evidence.js';
import { type EventParts, eventRow, type Intake, type Stamp } from './intake.js';
import { keyOf } from './keys.js';
import { isEcho } from './lookup-names.js';
import { LINKED } from './origin-names.js';
import { type LabelledValue, type ResultRow, rowsOf } from './rows.js';
import { textOf, withoutScheme } from './scan.js';
import { linksOnOwnSite } from './site-links.js';
import { takeTrustedLists } from './trusted-lists.js';
import { recordScan, sourceTag } from './untrusted.js';
import { recordWritten, scannedArguments, useBy } from './uses.js';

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
  const echoes = echoesOf(agent, written, detail);
  const { rows, rest } = rowsOf(result, behaviour, { files: snapshotOf(files), cwd: detail.cwd });
  const isAllowed = call.state === 'allowed';

  const isNews = ({ destination }: LabelledValue): boolean => !isEcho(agent, destination, echoes);
  const values = rows.flatMap((row) => row.values);
  const labelled = values.filter((value) => value.origin !== 'trusted' && isNews(value));
  const lists = await takeTrustedLists(
    parts,
    event,
    isAllowed ? values.filter(({ origin }) => origin === 'trusted') : [],
    { echoes, reading },
  );
  const authored = takeAuthored(event, isAllowed ? rows.flatMap((row) => row.written ?? []) : [], reading);

  const scan = await scanned(textOf(result, lists.texts), result);
  for (const { destination } of labelled) scan.names.add(withoutScheme(nameOf(destination)));
  const linked = isAllowed
    ? linksOnOwnSite(scan, result, detail.pages ?? []).filter((name) => !echoes.has(keyOf(agent, name).short))
    : [];

  const tag = sourceTag(agent, event.source);
  const labels = [...new Set(isAllowed ? labelled.map(({ origin }) => origin) : [])].flatMap((label) => {
    const names = labelled.filter(({ origin }) => origin === label).flatMap(({ destination }) => namesOf(destination));
    return giveOriginInSession(stamp, keysOf(agent, names), label, tag);
  });

  return {
    row: eventRow(stamp, 'tool_result', event.source, result),
    change(state) {
      if (!isEmpty(result))
        noteUntrustedRead(state, stamp, event.source, readersOf(rest ? [] : rows, behaviour, detail));
      lists.change(state);
      authored.change(state);
    },
    writes: [
      ...recordWritten(stamp, written, detail, useBy(call.tool, detail, reading.words)),
      ...(await recordScan(event, scan, echoes)),
      ...labels,
      ...giveOriginInSession(stamp, keysOf(agent, linked), LINKED, tag),
      ...lists.writes,
      ...authored.writes,
    ],
    last: [finishCall(call)],
  };
}

/** The parties that could see every row. Nothing, if the result is public. */
function readersOf(
  rows: ResultRow[],
  behaviour: Behaviour,
  { recipients = [], pages = [] }: CallDetail,
): string[] | undefined {
  if (behaviour.public && pages.every((page) => ifValid(() => parseUrl(page))?.public)) return undefined;
  const [first, ...others] = rows;
  let readers = first?.readers ?? [];
  for (const row of others) readers = readers.filter((reader) => row.readers.includes(reader));
  // The receipt of a message tells its recipients nothing new.
  return [...new Set([...readers, ...recipients])];
}
