import type { Decision } from '../schema/decision.js';
import type { InputTarget } from '../schema/policy-input.js';
import type { Destination, Target } from '../schema/target.js';
import { type Query, statement } from '../store/query.js';
import type { Store } from '../store/store.js';
import { ifValid } from '../targets/kinds/invalid-value.js';
import { parseUrl } from '../targets/kinds/url.js';
import { REDACTED } from '../targets/redact/redact.js';
import { ROWS_A_TURN, runsOf } from '../util/slices.js';
import { evidenceAmong, keysOf, liftProhibitions, type Moment, saveEvidence, withdrawEvidence } from './evidence.js';
import { scopeOf } from './keys.js';
import { hasTrustedOrigin, MAY_BE_READ } from './origin-names.js';
import { ownNamesOf } from './row-names.js';
import type { SessionName } from './sessions.js';

/** The tools that a session has had a yes for are kept under this name, each as the origin that `yesTo` gives. */
export const YESES = 'request:';

const YES = '@yes:';

export function yesTo(tool: string): string {
  return YES + tool;
}

/** What a yes for the rest of a session covers. */
export interface Consent extends SessionName {
  tool: string;
  values: { kind: string; value: string }[];
}

/** The targets of a call that a yes can name. */
export function nameableTargets(targets: Target[]): Consent['values'] {
  const named = targets.filter(
    ({ kind, invalid, value, members, confined, always_asks }) =>
      kind !== 'command' && !confined && !always_asks && !invalid && members === undefined && !value.includes(REDACTED),
  );
  return [...new Map(named.map(({ kind, value }) => [`${kind} ${value}`, { kind, value }])).values()];
}

/** A call's targets without the strangers that the user was not asked about. A yes must not open later private data to those. */
export function targetsAnswered({ targets, reasons }: Decision): Decision['targets'] {
  const isInQuestion = ({ param, value }: Target): boolean =>
    reasons.some((reason) => reason.code !== 'not_requested' && reason.param === param && reason.value === value);
  return targets.filter(
    (target) =>
      target.effect !== 'send' ||
      target.known ||
      target.origins.length === 0 ||
      hasTrustedOrigin(target.origins) ||
      isInQuestion(target),
  );
}

function namesOfValue({ kind, value }: Consent['values'][number]): string[] {
  const url = kind === 'url' || kind === 'link' ? ifValid(() => parseUrl(value)) : undefined;
  return ownNamesOf(url ?? ({ kind, value } as Destination));
}

function keysIn({ agent, session }: SessionName, names: string[]): string[] {
  return keysOf(agent, names).map((key) => scopeOf(agent, session) + key);
}

/**
 * The writes that make a call's targets count as named by the user, and its tool as requested.
 *
 * @param grant The signed grant that says so, if it was not a host's prompt.
 */
export function giveConsent(consent: Consent, until: number, grant = ''): Query[] {
  const keys = keysIn(consent, consent.values.flatMap(namesOfValue));
  return [
    liftProhibitions({ keys }),
    saveEvidence({ keys, origin: 'user', record: grant, expires: until }),
    saveEvidence({ keys: keysIn(consent, [YESES]), origin: yesTo(consent.tool), record: grant, expires: until }),
  ];
}

/** As `giveConsent`, for a yes at a host's prompt. To write or send to what only D2 showed needs a signature, so a yes to reading it covers only that. */
export function giveHostConsent(decision: Decision, until: number): Query[] {
  const { agent, session, tool } = decision;
  const targets = targetsAnswered(decision);
  const isOnlyRead = ({ effect, origins }: InputTarget): boolean =>
    effect === 'read' && origins.includes('untrusted') && !hasTrustedOrigin(origins);
  const read = nameableTargets(targets.filter(isOnlyRead)).flatMap(namesOfValue);
  const keys = keysIn(decision, read);
  return [
    ...giveConsent(
      { agent, session, tool, values: nameableTargets(targets.filter((target) => !isOnlyRead(target))) },
      until,
    ),
    liftProhibitions({ keys }),
    saveEvidence({ keys, origin: MAY_BE_READ, record: '', expires: until }),
  ];
}

export function withdrawConsent(consent: Consent, grant: string): Query {
  return withdrawEvidence({ keys: keysIn(consent, [YESES, ...consent.values.flatMap(namesOfValue)]), record: grant });
}

const dropOrigins = statement((db, p: { keys: string[]; origins: string[] }, { among }) =>
  db.deleteFrom('vouches').where('key', 'in', among(p.keys)).where('origin', 'in', among(p.origins)),
);

/** The writes after which no yes in `scopes` requests a tool that the user has since ruled out. */
export async function withdrawYeses(
  store: Store,
  { agent, at }: Moment,
  scopes: string[],
  isRuledOut: (tool: string) => boolean,
): Promise<Query[]> {
  const keys = keysOf(agent, [YESES]).flatMap((key) => scopes.map((scope) => scope + key));
  const yeses = await store.all(evidenceAmong({ keys, now: at }));
  const origins = yeses.map(({ origin }) => origin).filter((origin) => isRuledOut(origin.slice(YES.length)));
  return origins.length > 0 ? [dropOrigins({ keys, origins })] : [];
}

/** The writes after which a parent's prohibition of `keys` holds in the scopes `below` it, whatever was said there before. */
export function withdrawNaming(below: string[], keys: string[]): Query[] {
  const scoped = below.flatMap((scope) => keys.map((key) => scope + key));
  return Array.from(runsOf(scoped, ROWS_A_TURN), (run) => dropOrigins({ keys: run, origins: ['user'] }));
}
