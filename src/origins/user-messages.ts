import { snapshotOf } from '../targets/kinds/file-system.js';
import { isAbsolute, isFileUrl } from '../targets/kinds/path.js';
import { readable } from '../targets/kinds/text.js';
import { redactText } from '../targets/redact/redact.js';
import { sha256 } from '../util/digest.js';
import { slicesOf } from '../util/slices.js';
import { toIso } from '../util/time.js';
import { withdrawNaming, withdrawYeses } from './consent.js';
import { saidIn } from './deletions/descriptions.js';
import { saveNotes } from './deletions/notes.js';
import { takeStances } from './evidence.js';
import { type EventParts, eventRow, type Intake, type Stamp } from './intake.js';
import { namedIn } from './named.js';
import { Recipients } from './recipients.js';
import { matchMessage } from './row-names.js';
import { readSaid, repliesToLast, type Said } from './said.js';
import { Scan } from './scan.js';
import { endFulfilledRequests, haltRequests, noteRequests, noteSaid, noteWording, stateOf } from './session-state.js';
import { scopesBelow, sessionsAmong } from './sessions.js';
import { takenBackBy } from './taking-back.js';
import { continues } from './task.js';
import { keysOfPaths, saveUnplaced } from './unplaced-paths.js';
import { recordSightings } from './untrusted.js';
import { wordingOf } from './wording.js';
import { audienceOf, isConfidential } from './words/audience.js';
import { eachStance } from './words/forbidding.js';
import { voicesOf } from './words/pasted.js';
import { turnOf } from './words/turns.js';
import { type Vocabulary, vocabularyOf } from './words/vocabulary.js';

/** What a message names, asks for and takes back. */
export async function readUserMessage(parts: EventParts, stamp: Stamp, message: string): Promise<Intake> {
  const { store, files } = parts;
  const { agent, at } = stamp;
  const { scopes } = stamp.lineage;
  const reading = await parts.reading();
  const vocabulary = vocabularyOf(reading.words);
  const voices = voicesOf(message, vocabulary);
  const said = await readSaid(voices, agent, vocabulary, reading.declarations);
  const { scan, hasSecret, secretPaths } = await scanMessage(message, vocabulary);

  const [session] = await store.all(sessionsAmong({ agent, names: [stamp.session] }));
  const { task, hasChildren, pastedSender = [] } = stateOf(session);
  if (pastedSender.length > 0 && !voices.pasted && repliesToLast(voices.orders, vocabulary))
    for (const key of pastedSender) said.mentions.permitted.keys.add(key);
  const below = hasChildren ? await scopesBelow(store, stamp) : [];
  const recipients = new Recipients(store, stamp, vocabulary, reading.partyIds);

  const lastAsked = task?.requests ?? [];
  const turn = turnOf(voices.pasted ? voices.typed : message, [...said.requests], vocabulary);
  // "Cancel that" deletes only what the last message had the agent make.
  const isUndoing = turn.onlyRetracts && lastAsked.length > 0 && !lastAsked.includes('list:create');
  const takenBack = takenBackBy(said, turn, lastAsked, reading, at);
  const addsToDraft = task !== undefined && continues(task, turn);
  if (task?.messages && (turn.switches || (addsToDraft && turn.maySwitch)))
    await recipients.replace(task.messages, voices.typed, said, turn.switches);

  const audience = audienceOf(voices, addsToDraft, vocabulary);
  audience.isPrivate ||= hasSecret || said.keepsSecret;
  const isForKnown = await recipients.areListed(audience.addressees);

  const place = { files: snapshotOf(files), cwd: session?.cwd ?? undefined };
  const keys = eachStance((stance) => {
    const { keys, paths } = said.mentions[stance];
    return [...new Set([...keys, ...keysOfPaths(agent, [...paths], place)])];
  });
  const names = eachStance((stance) => said.mentions[stance].names);
  const rows = await matchMessage(store, stamp, names, scopes, below);
  const prohibited = [keys, rows.values].flatMap(({ forbidden, spared }) => [...forbidden, ...spared]);
  const waiting = place.cwd ? [] : relativePathsIn(said).filter((path) => !secretPaths.has(path));

  return {
    row: eventRow(stamp, 'user_message', 'user', message, sha256(message.trim())),
    change(state) {
      rows.change(state);
      if (said.pastedSender.length > 0) state.pastedSender = said.pastedSender;
      else delete state.pastedSender;
      noteSaid(state, { id: stamp.id, session: stamp.session, at: toIso(at), name: 'user' }, turn, {
        ...audience,
        isForKnown,
      });
      noteWording(state, audience.isPrivate ? undefined : wordingOf(agent, message));
      if (!turn.asksForMore) endFulfilledRequests(state);
      takenBack.change(state);
      noteRequests(state, isUndoing ? [] : turn.requests, at);
      haltRequests(state, [...said.overruled, ...[...said.swept].filter((request) => !said.requests.has(request))], at);
    },
    changeParent: takenBack.change,
    writes: [
      ...takeStances(stamp, keys, 'user', rows.values),
      ...rows.writes,
      ...saveNotes(stamp, [{ said: saidIn(agent, voices.typed, vocabulary) }]),
      ...withdrawNaming(below, prohibited),
      ...(takenBack.isEmpty ? [] : await withdrawYeses(store, stamp, [...scopes, ...below], takenBack.covers)),
      ...recordSightings(agent, [...scan.sightings.values()], stamp.id),
    ],
    last: waiting.length > 0 ? [saveUnplaced({ ...stamp, event: stamp.id, paths: JSON.stringify(waiting) })] : [],
  };
}

/** Finds a message's secrets, and the destinations beside them that an auditor may trace. */
async function scanMessage(message: string, vocabulary: Vocabulary) {
  const found = { scan: new Scan(), hasSecret: false, secretPaths: new Set<string>() };
  for await (const slice of slicesOf(message)) {
    const text = readable(slice);
    const redacted = redactText(text);
    found.scan.read(redacted);
    found.hasSecret ||= redacted !== text || isConfidential(text, vocabulary);
    if (redacted === text) continue;
    const harmless = new Set(namedIn(redacted, true).paths);
    for (const path of namedIn(text, true).paths) if (!harmless.has(path)) found.secretPaths.add(path);
  }
  return found;
}

/** These wait for the session's first cwd. */
function relativePathsIn({ mentions: { permitted, spared, forbidden } }: Said): string[] {
  return [...permitted.paths].filter(
    (path) => !isAbsolute(path) && !isFileUrl(path) && !spared.paths.has(path) && !forbidden.paths.has(path),
  );
}
