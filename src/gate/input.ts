import type { UseState } from '../grants/equivalent-grants.js';
import { GrantSelection } from '../grants/selection.js';
import { type KnownAuthor, knownAuthors } from '../origins/author-standing.js';
import type { FoundOrigins } from '../origins/lookup.js';
import type { LookupNames } from '../origins/lookup-names.js';
import { hasKnownOrigin, hasTrustedOrigin, RELAYED } from '../origins/origin-names.js';
import type { Author } from '../origins/session-state.js';
import { isDictated } from '../origins/wording.js';
import type { Source } from '../schema/event.js';
import type { InputTarget, PolicyInput } from '../schema/policy-input.js';
import type { Target } from '../schema/target.js';
import { extended } from '../util/json.js';
import type { Call } from './call.js';
import { type Facts, isRequestedByUser, viewOf } from './load.js';
import type { SessionInput } from './session-input.js';

/** Rego's input, and beside each of its targets what else the look-up found. */
export interface PreparedInput {
  input: PolicyInput;
  found: FoundTarget[];
  /** The grant that would have covered a target, or with none the tool, had it not expired. */
  expiredFor(target?: Target): string | undefined;
}

export interface FoundTarget extends FoundOrigins {
  /** The known authors whose texts hold it. */
  relayedBy?: string[] | undefined;
  /** What the session read, and it could not see. */
  unseen?: Source | undefined;
}

type Origins = Pick<InputTarget, 'origins' | 'vouched_by'>;

const NO_ORIGINS: Origins = { origins: [] };
const NOTHING_FOUND: FoundOrigins = { origins: [], noted: false };

/** The label that packs give to the address at which the service itself says that a mail arrived. */
const OWN_ADDRESS = 'own_address';

const flag = (isSet: boolean | undefined): true | undefined => isSet || undefined;

export function prepareInput(
  call: Call,
  facts: Facts,
  useState: UseState,
  {
    time,
    counts,
    rejected,
    ofSession,
  }: Pick<PolicyInput, 'time' | 'counts' | 'rejected'> & { ofSession: SessionInput },
): PreparedInput {
  const { agent, grantCache, lookup } = facts;
  const { request, role, effect, delegates, args, carriesText } = call;
  const { session, tool } = request;
  const view = viewOf(facts, call);
  const selection = new GrantSelection(grantCache.indexesFor(tool, call.pack?.name, ofSession.grantees), useState);
  const isGranted = (party: Author['party']): boolean => grantCache.knownParties.has(party, session, useState);
  const authors = knownAuthors(facts.authors.get(view) ?? [], lookup, view, isGranted);

  const isHalted = call.requests.some((each) => view.isHalted(each)) && !isRequestedByUser(call, facts);
  const [state] = view.states;
  const saysNoMore = isDictated(call.wording, state);
  // Such a call counts as in a session of its own, for those who could see all that was read for it.
  const partiesToTask = (saysNoMore && state?.latest?.readers) || [];
  const targets: InputTarget[] = [];
  const found: FoundTarget[] = [];
  for (const [index, { target, lookupNames }] of call.targets.entries()) {
    // A grant that names a place speaks for its readers, whose target follows it.
    if (target.shown_by && (saysNoMore || (lookupNames && isNamedByGrant(call.targets[index - 1], selection))))
      continue;
    const stored = lookupNames ? lookup.originsOf(target, lookupNames, view) : NOTHING_FOUND;
    if (!stored || (target.sender && (isGranted(target) || stored.origins.includes(OWN_ADDRESS)))) continue;
    const rules = selection.rulesFor(target);
    const relayedBy = relayersOf(target, stored, authors);
    const seen = relayedBy ? [...stored.origins, RELAYED] : stored.origins;
    const { origins, vouched_by } = lookupNames ? originsOf(target, lookupNames, seen, selection) : NO_ORIGINS;

    const isInDoubt = lookupNames !== undefined && (vouched_by !== undefined || !hasTrustedOrigin(origins));
    const isSent = isInDoubt && target.effect === 'send';
    const known = isSent && (hasKnownOrigin(stored.origins) || stored.linkedOnKnownHost || isGranted(target));
    const unseen = isSent && !known ? view.unseenBy(target, call.requests, partiesToTask) : undefined;
    targets.push(
      extended(target, {
        tentative: undefined,
        aliases: undefined,
        rules,
        origins,
        vouched_by,
        known: flag(known),
        forbidden: flag(stored.forbidden || (isHalted && target.effect !== 'read' && target.kind !== 'path')),
        shown_here: flag(isInDoubt && stored.shownHere),
        on_named_site: flag(isInDoubt && stored.onNamedSite),
        unseen: unseen?.name,
      }),
    );
    found.push(relayedBy || unseen ? { ...stored, relayedBy, unseen } : stored);
  }

  const isAskedFor = ({ named, requests }: KnownAuthor): boolean =>
    named && requests.some((each) => call.requests.includes(each) && !view.isWithdrawn(each));
  const isToolRequested = isRequestedByUser(call, facts) || [...authors.values()].some(isAskedFor);
  const requested = isToolRequested && !call.isUnpicked;
  selection.complete(!requested);
  const approvals = grantCache.approvalsOf(call.hash).flatMap((equivalent) => equivalent.pick(useState) ?? []);
  const input = {
    call: {
      agent,
      session,
      role,
      tool,
      pack: call.pack,
      effect,
      delegates,
      args,
      requested,
      unpicked: flag(isToolRequested && call.isUnpicked),
      can_delete: flag(call.canDelete),
      carries_text: carriesText,
      cwd: call.request.cwd ?? undefined,
      subject: call.lineage.subject || undefined,
      parent_roles: ofSession.parentRoles,
    },
    facts: ofSession.facts,
    limits: ofSession.limits,
    session: ofSession.session,
    targets,
    grants: selection.grants,
    approvals: approvals.map(({ id, untrusted }) => ({ id, untrusted })),
    time,
    counts,
    rejected,
  };
  return { input, found, expiredFor: (target) => selection.expiredFor(target) };
}

function isNamedByGrant(place: Call['targets'][number] | undefined, selection: GrantSelection): boolean {
  return place?.lookupNames !== undefined && selection.naming(place.lookupNames.own, place.target) === true;
}

/** To follow a link, it is enough that its author is known. For anything else the user must have named them. */
function relayersOf(
  { kind, effect }: Target,
  found: FoundOrigins,
  authors: Map<string, KnownAuthor>,
): string[] | undefined {
  if (authors.size === 0) return undefined;
  const relayers = (found.authors ?? [])
    .flatMap((party) => authors.get(party) ?? [])
    .filter(({ named }) => named || (kind === 'url' && effect === 'read'));
  return relayers.length > 0 ? relayers.map(({ party }) => party.value) : undefined;
}

/** Adds the two origins that no event gives: `user` for what a grant names, and `agent` for what nothing does. */
function originsOf(target: Target, lookupNames: LookupNames, origins: string[], selection: GrantSelection): Origins {
  const naming = origins.includes('user') ? [] : selection.naming([...lookupNames.own, ...lookupNames.above], target);
  if (naming === true) return { origins: ['user', ...origins.filter((origin) => origin !== 'earlier')] };
  const seen = origins.length > 0 ? origins : ['agent'];
  return naming.length > 0 && !hasTrustedOrigin(seen)
    ? { origins: ['user', ...seen], vouched_by: naming }
    : { origins: seen };
}
