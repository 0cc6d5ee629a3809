import { snapshotOf } from '../targets/kinds/file-system.js';
import { isAbsolute, isFileUrl } from '../targets/kinds/path.js';
import { readable } from '../targets/kinds/text.js';
import { frontPageName, namesOf } from '../targets/names.js';
import { redactText } from '../targets/redact/redact.js';
import { behaviourOf } from '../targets/tools/behaviour.js';
import { sha256 } from '../util/digest.js';
import { slicesOf } from '../util/slices.js';
import { toIso } from '../util/time.js';
import { withdrawYeses } from './consent.js';
import { keysOf, takeStances } from './evidence.js';
import { type EventParts, eventRow, type Intake, type Stamp } from './intake.js';
import { namedIn } from './named.js';
import { phrasesIn } from './phrases.js';
import { matchMessage } from './row-names.js';
import { Scan } from './scan.js';
import {
  endFulfilledRequests,
  haltRequests,
  noteRequests,
  noteSaid,
  type SessionState,
  stateOf,
  withdrawRequests,
} from './session-state.js';
import { sessionsAmong } from './sessions.js';
import { keysOfPaths, saveUnplaced } from './unplaced-paths.js';
import { recordSightings } from './untrusted.js';
import { eachStance, STANCES, stancesOf } from './words/forbidding.js';
import { NAMING_CHARS, nameKeysIn } from './words/name-keys.js';
import { blankQuotes } from './words/orders.js';
import { isConfidential, turnOf } from './words/turns.js';
import { vocabularyOf } from './words/vocabulary.js';

/** People also type below what they paste. */
const CLOSING_CHARS = 2000;

/** What a message names and asks for. */
export async function readUserMessage(parts: EventParts, stamp: Stamp, message: string): Promise<Intake> {
  const { store, files } = parts;
  const { agent } = stamp;
  const { words, declarations } = await parts.reading();
  const vocabulary = vocabularyOf(words);
  const found = eachStance(() => ({ keys: new Set<string>(), names: new Set<string>(), paths: new Set<string>() }));
  const requests = new Set<string>();
  const withdrawn = new Set<string>();
  const overruled = new Set<string>();
  const secretPaths = new Set<string>();
  const scan = new Scan();
  const unquoted = blankQuotes(message);
  const searched = eachStance(() => 0);
  let read = 0;
  let hasSecret = false;

  for await (const slice of slicesOf(message)) {
    const text = readable(slice);
    const stances = stancesOf(text, vocabulary);
    const own = unquoted.slice(read, read + slice.length);
    read += slice.length;
    const closing = CLOSING_CHARS - (message.length - read);
    for (const stance of STANCES) {
      const { destinations, frontPages, paths } = namedIn(stances[stance], true);
      const names = [...destinations.flatMap(namesOf), ...frontPages.map(frontPageName), ...phrasesIn(stances[stance])];
      for (const key of keysOf(agent, names)) found[stance].keys.add(key);
      for (const path of paths) found[stance].paths.add(path);
      const end = closing > 0 ? stances[stance].slice(-closing) : '';
      const typed = searched[stance] < NAMING_CHARS ? stances[stance] : end;
      for (const key of nameKeysIn(typed, vocabulary)) found[stance].names.add(key);
      searched[stance] += stances[stance].length;
    }
    const said = own === slice ? stances : stancesOf(readable(own.replace(/\0+/g, 'it')), vocabulary);
    for (const request of vocabulary.requestsIn(said.permitted, declarations)) requests.add(request);
    for (const request of said.withdrawn) withdrawn.add(request);
    for (const request of said.overruled) overruled.add(request);

    const redacted = redactText(text);
    hasSecret ||= redacted !== text || stances.keepsSecret || isConfidential(text, vocabulary);
    const harmless = redacted === text ? undefined : new Set(namedIn(redacted, true).paths);
    if (harmless) for (const path of namedIn(text, true).paths) if (!harmless.has(path)) secretPaths.add(path);
    scan.read(redacted);
  }

  const { permitted, spared, forbidden } = found;
  const [session] = await store.all(sessionsAmong({ agent, names: [stamp.session] }));
  const place = { files: snapshotOf(files), cwd: session?.cwd ?? undefined };
  const keysIn = ({ keys, paths }: typeof permitted): string[] => [
    ...new Set([...keys, ...keysOfPaths(agent, [...paths], place)]),
  ];
  // Relative paths wait for the session's first cwd.
  const waiting = place.cwd
    ? []
    : [...permitted.paths].filter(
        (path) =>
          !isAbsolute(path) &&
          !isFileUrl(path) &&
          !secretPaths.has(path) &&
          !spared.paths.has(path) &&
          !forbidden.paths.has(path),
      );
  const named = await matchMessage(
    store,
    stamp,
    eachStance((stance) => found[stance].names),
    stamp.lineage.scopes,
  );

  const turn = turnOf(message, [...requests], vocabulary);
  const lastAsked = stateOf(session).task?.requests ?? [];
  // "Cancel that" deletes only what the last message had the agent make.
  if (turn.onlyRetracts && lastAsked.length > 0 && !lastAsked.includes('list:create')) requests.clear();
  const retracted = lastAsked.filter((request) => turn.retracts || (turn.replaces && vocabulary.isForOneTurn(request)));
  for (const request of retracted) withdrawn.add(request);
  if (turn.retracts) for (const list of words.one_turn) withdrawn.add(`list:${list}`);
  const isWithdrawn = (tool: string): boolean =>
    vocabulary.requestsFor(tool, behaviourOf(declarations, tool, {})).some((request) => withdrawn.has(request));
  const takeBack = (state: SessionState): void => {
    if (withdrawn.size === 0) return;
    const planned = Object.keys(state.requests ?? {}).filter(
      (request) => request.startsWith('tool:') && isWithdrawn(request.slice('tool:'.length)),
    );
    for (const request of planned) delete state.requests?.[request];
    withdrawRequests(state, [...withdrawn], stamp.at);
    haltRequests(state, retracted, stamp.at);
  };

  return {
    row: eventRow(stamp, 'user_message', 'user', message, sha256(message.trim())),
    change(state) {
      named.change(state);
      noteSaid(state, { id: stamp.id, session: stamp.session, at: toIso(stamp.at), name: 'user' }, turn, hasSecret);
      if (!turn.asksForMore) endFulfilledRequests(state);
      takeBack(state);
      noteRequests(state, [...requests], stamp.at);
      haltRequests(state, [...overruled], stamp.at);
    },
    changeParent: takeBack,
    writes: [
      ...takeStances(
        stamp,
        eachStance((stance) => keysIn(found[stance])),
        'user',
        named.values,
      ),
      ...named.writes,
      ...(withdrawn.size > 0 ? await withdrawYeses(store, stamp, stamp.lineage.scopes, isWithdrawn) : []),
      ...recordSightings(agent, [...scan.sightings.values()], stamp.id),
    ],
    last: waiting.length > 0 ? [saveUnplaced({ ...stamp, event: stamp.id, paths: JSON.stringify(waiting) })] : [],
  };
}
