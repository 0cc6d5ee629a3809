import { type RedactedArguments, redactArguments } from '../origins/calls.js';
import { NOTES } from '../origins/deletions/notes.js';
import { picksOut } from '../origins/deletions/picking.js';
import type { Lineage } from '../origins/lineages.js';
import { type LookupNames, lookupNamesOf } from '../origins/lookup-names.js';
import { mentionsBehind } from '../origins/unparsed.js';
import { wordingOfCall } from '../origins/wording.js';
import { isAltering } from '../origins/words/forbidding.js';
import { vocabularyOf } from '../origins/words/vocabulary.js';
import type { Policy } from '../policy/policy.js';
import type { CheckRequest } from '../schema/check.js';
import type { PolicyInput } from '../schema/policy-input.js';
import type { Effect, Target } from '../schema/target.js';
import type { FileSystem } from '../targets/kinds/file-system.js';
import { canDelete, resolveTool } from '../targets/tools/behaviour.js';
import { reachOf } from '../targets/tools/call-targets.js';
import { sha256 } from '../util/digest.js';
import { canonicalJson, type JsonObject } from '../util/json.js';
import { entryOf } from '../util/maps.js';
import { carriedFiles } from './carried-files.js';
import { asksToLeave, commandsLeaving, confinedTargets, needsCredentials } from './confinement.js';
import { targetsInSession } from './session-targets.js';

const DEFAULT_ROLE = 'executor';

/** A call, read as far as it can be without the store. */
export interface Call extends ReadArguments {
  request: CheckRequest;
  lineage: Lineage;
  /** Empty if they are `unread`. */
  args: JsonObject;
  /** The `hash` that the same call would have in each parent. */
  hashesAbove: string[];
}

/** It is plain data, so that another thread can make it. */
export interface ReadArguments {
  role: string;
  effect: Effect;
  delegates: boolean;
  /** They are past a limit, and count as none. */
  unread: boolean;
  redacted: RedactedArguments;
  /** The destinations that stand in arguments which could not be parsed. */
  mentions: string[] | undefined;
  carriesText: boolean;
  /** Any one of these requests its tool. If there are none, it needs no request. */
  requests: string[];
  canDelete: boolean;
  /** It deletes something that the user's words do not pick out. */
  isUnpicked: boolean;
  /** The words of its text, if that is short and all that it sends. */
  wording: string[] | undefined;
  /** `lookupNames` is absent where a target has no origin to look up. */
  targets: { target: Target; lookupNames: LookupNames | undefined }[];
  /** The same if its command runs in the sandbox, where the host offers one and the command can. */
  confinedTargets: Call['targets'] | undefined;
  /** Those of its commands that only the user can let leave the sandbox. */
  leaving: Target[];
  /** One of those is a program such as git, which asks only because it would start the project's code. */
  runsProject: boolean;
  /** The pack that its tool belongs to. */
  pack: PolicyInput['call']['pack'];
  /** By name: the session's evidence that its targets depend on, such as who is in a group. */
  groups: Map<string, string[]> | undefined;
  /** What its hash covers after its agent and session. */
  hashed: string;
  /** Binds approvals and repeats to this exact call. */
  hash: string;
}

export function readArguments(
  request: CheckRequest,
  policy: Pick<Policy, 'declarations' | 'config' | 'site'>,
  files: FileSystem,
  groupEvidence?: Map<string, string[]>,
): ReadArguments {
  const { agent, tool, cwd, confine } = request;
  const { declarations, config } = policy;
  const place = { files, cwd: cwd ?? undefined };
  const { behaviour, pack } = resolveTool(declarations, tool, request.args);
  const reach = reachOf(declarations, tool, request.args, place, behaviour);
  const { effect, delegates, carriesText, unread } = reach;
  const args = unread ? {} : request.args;
  let groups: Call['groups'];
  const evidenceOf = (name: string): string[] => {
    groups ??= new Map();
    return entryOf(groups, name, () => groupEvidence?.get(name) ?? []);
  };
  const targets = reach.targets.flatMap((target) => targetsInSession(target, evidenceOf));
  const resolved = targets.map(({ kind, value }) => `${kind} ${value}`).sort();
  // A command that cannot be read beforehand does something else in each folder.
  const folder = targets.some(({ kind }) => kind === 'command') ? cwd : null;
  const hashed = JSON.stringify([tool, folder, resolved]).slice(1) + canonicalJson(args) + (confine ? 'confine' : '');
  const requests = effect === 'read' ? [] : vocabularyOf(config.words).requestsFor(tool, behaviour);
  const isUnpicked =
    behaviour.deletes !== undefined && !picksOut(agent, behaviour, args, evidenceOf(NOTES), vocabularyOf(config.words));
  const isThing = ({ kind }: Target): boolean =>
    kind === 'path' || (kind.startsWith('id:') && !config.party_ids.includes(kind.slice('id:'.length)));
  const heedsSpared = (target: Target): boolean =>
    target.effect === 'write' || target.guessed === true || requests.some(isAltering) || !isThing(target);
  const withLookupNames = (target: Target): Call['targets'][number] => ({
    target,
    lookupNames:
      target.invalid ||
      target.kind === 'command' ||
      target.members !== undefined ||
      target.always_asks ||
      target.confined
        ? undefined
        : lookupNamesOf(target, target.effect, heedsSpared(target)),
  });
  const redacted = redactArguments(agent, args);
  const leaving = confine ? commandsLeaving(targets, args, config, place) : [];
  return {
    role: request.role ?? DEFAULT_ROLE,
    effect,
    delegates,
    unread: unread === true,
    redacted,
    mentions: mentionsBehind(targets, redacted.args),
    carriesText,
    pack,
    groups,
    requests,
    canDelete: canDelete(behaviour),
    isUnpicked,
    wording: unread ? undefined : wordingOfCall(agent, behaviour, args),
    targets: [...targets, ...carriedFiles(tool, targets, config, files)].map(withLookupNames),
    confinedTargets:
      confine && !asksToLeave(args) ? confinedTargets(targets, policy, place)?.map(withLookupNames) : undefined,
    leaving,
    runsProject: leaving.some((target) => needsCredentials(target, config)),
    hashed,
    hash: hashOf(agent, request.session, hashed),
  };
}

export function placeCall(read: ReadArguments, request: CheckRequest, lineage: Lineage): Call {
  const args = read.unread ? {} : request.args;
  const hashesAbove = lineage.names.slice(1).map((session) => hashOf(request.agent, session, read.hashed));
  return Object.assign(read, { request, lineage, args, hashesAbove });
}

/** Approvals and rejections are stored under it, so the text stays one JSON list and then the arguments. */
function hashOf(agent: string, session: string, hashed: string): string {
  return sha256(`[${JSON.stringify(agent)},${JSON.stringify(session)},${hashed}`);
}
