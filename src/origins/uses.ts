import { unescape as unescapeUrl } from 'node:querystring';
import type { Destination, Target } from '../schema/target.js';
import type { Words } from '../schema/words.js';
import type { Query } from '../store/query.js';
import type { Store } from '../store/store.js';
import { nameOf } from '../targets/names.js';
import { entryOf } from '../util/maps.js';
import type { CallDetail } from './calls.js';
import { scanned } from './content.js';
import { giveOriginForGood, giveOriginInSession, keysOf } from './evidence.js';
import type { Stamp } from './intake.js';
import { subjectScopeOf } from './keys.js';
import { hasTrustedOrigin, PLANTED, WRITTEN } from './origin-names.js';
import { holdsRow } from './row-titles.js';
import { type Scan, textOf, withoutScheme } from './scan.js';
import type { BoundSession } from './sessions.js';
import { keepUntrusted } from './untrusted.js';
import { vocabularyOf } from './words/vocabulary.js';

const DESTINATION = /^(?:email|url|channel):|^path:\//;

/** What to remember of the targets of a call that was let through. A path that the agent named and wrote stays its own. */
export function recordUses(
  { agent, subject }: Omit<BoundSession, 'session'>,
  targets: (Target & { origins: string[] })[],
): Query[] {
  const names = new Map<string, string[]>();
  for (const target of targets) {
    const { kind, effect, origins, guessed } = target;
    if (target.confined || kind === 'command' || kind === 'link' || kind === 'undeclared' || hasTrustedOrigin(origins))
      continue;
    const isOwnPath = kind === 'path' && origins.includes('agent');
    if (isOwnPath && effect === 'read') continue;
    const mayStore = effect === 'write' || (effect === 'send' && guessed);
    entryOf(names, isOwnPath && mayStore ? 'agent' : WRITTEN, () => []).push(nameOf(target));
  }
  return [...names].flatMap(([use, used]) =>
    giveOriginForGood(keysOf(agent, used), use, use === WRITTEN ? '' : subjectScopeOf(agent, subject)),
  );
}

/** The values in a call's arguments. Words without a digit are left out, since they are mostly prose. */
export function writtenNamesIn({ names }: Scan): string[] {
  return [...names].filter((name) => DESTINATION.test(name) || /^(?:name|word):.*\d/.test(name));
}

/** The names under which a value would be among those. */
export function writtenNamesOf(destination: Destination): string[] {
  const name = nameOf(destination);
  const isCode = destination.kind.startsWith('id:') && /\d/.test(destination.value);
  return [
    name,
    withoutScheme(name),
    ...(isCode ? ['name', 'word'].map((form) => `${form}:${destination.value.toLowerCase()}`) : []),
  ];
}

/** What it means that a call's arguments held a value. */
export function useBy(tool: string, { plants, args }: CallDetail, words: Words): string {
  return plants && (vocabularyOf(words).keepsList(tool) || holdsRow(args)) ? PLANTED : WRITTEN;
}

/** The writes that note what a call's arguments held, once it has run. */
export async function recordWritten(
  store: Store,
  stamp: Stamp,
  args: Scan,
  detail: CallDetail,
  use: string,
): Promise<Query[]> {
  const names = writtenNamesIn(args);
  const keys = keysOf(stamp.agent, names);
  if (detail.effect === 'read') return giveOriginInSession(stamp, keys, WRITTEN);
  // What the agent wrote down can come back at any time, so it is not forgotten.
  const kept = detail.effect === 'write' ? await keepUntrusted(store, stamp, names) : [];
  return [...giveOriginForGood(keys, use, ''), ...kept];
}

/** A tool may well decode or normalize its query before it echoes it. */
export function scannedArguments({ args }: CallDetail): Promise<Scan> {
  const text = textOf(args);
  const decoded = unescapeUrl(text).normalize('NFKC');
  return scanned(decoded === text ? text : `${text}\n${decoded}`);
}
