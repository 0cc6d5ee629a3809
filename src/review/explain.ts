import { findSealed } from '../grants/sealed-calls.js';
import { type CallDetail, findCall } from '../origins/calls.js';
import { eventsAmong } from '../origins/intake.js';
import type { Decision } from '../schema/decision.js';
import type { Explanation, OriginPath } from '../schema/explanation.js';
import type { Store } from '../store/store.js';
import { ifValid } from '../targets/kinds/invalid-value.js';
import { isMail, textsOfMail } from '../targets/kinds/mail.js';
import { REDACTED, redactText } from '../targets/redact/redact.js';
import { isShortened } from '../targets/redact/shorten.js';
import { textOfBase64 } from '../targets/tools/decoders.js';
import { isObject, type JsonObject } from '../util/json.js';
import { hasRun, isStale, type Standing, standingOf } from './approval-status.js';
import { notesBefore } from './memory-trail.js';
import { offerFor } from './offer.js';
import type { ReviewParts } from './parts.js';
import { passageOf } from './passage.js';
import { answererOf, signersOf } from './signers.js';

const MOST_PATHS = 20;

/**
 * A decision with all that a person needs in order to judge it.
 *
 * @param forApprover Show the secrets of a call that waits, since anything could hide behind a secret's label.
 */
export async function explain(app: ReviewParts, decision: Decision, forApprover: boolean): Promise<Explanation> {
  const standing = await standingOf(app, decision);
  const isOpen = forApprover && standing.status === 'pending';
  const sealed = isOpen ? await findSealed(app.store, app.seal, decision.callHash) : undefined;
  const args = sealed?.args ?? (await wholeArguments(app.store, decision)) ?? decision.args;
  const isCut = args === undefined || (args === decision.args && isShortened(args));
  const whole = sealed !== undefined || !(isCut || JSON.stringify(args).includes(REDACTED));
  const targets = decision.targets.map((target, index) => {
    const { origins, rules } = target;
    const plain = sealed?.targets.length === decision.targets.length && sealed.targets[index];
    return plain ? { ...target, ...plain, origins, rules } : target;
  });

  const offer = offerFor(
    { ...decision, args: sealed ? decision.args : args },
    whyNotOnce(decision, standing, whole, app.clock()),
    standing.answered,
  );
  return {
    ...decision,
    args: args && (withMailsDecoded(args, forApprover) as JsonObject),
    targets,
    whole,
    ran: await hasRun(app, decision, standing),
    status: standing.status,
    approval: standing.approval ? await app.grants.fateOf(standing.approval) : undefined,
    ...standing.history,
    answeredBy: standing.settled ? await answererOf(app.store, decision, standing.settled) : undefined,
    signers: await signersOf(
      app.store,
      [...decision.grants, ...decision.approvals].map(({ id }) => id),
    ),
    paths: await pathsTo(app, decision),
    offer,
  };
}

/** Nobody can judge a mail in base64. */
function withMailsDecoded(value: unknown, showsSecrets: boolean): unknown {
  if (isObject(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, field]) => [key, withMailsDecoded(field, showsSecrets)]),
    );
  const mail = typeof value === 'string' ? textOfBase64(value) : undefined;
  if (!mail || !isMail(mail)) return value;
  const parts = /^content-transfer-encoding:\s*[bq]/im.test(mail) ? ifValid(() => textsOfMail(mail)) : undefined;
  const shown = ['[decoded from base64]', mail, ...(parts ? ['[its text, decoded]', ...parts] : [])].join('\n');
  return showsSecrets ? shown : redactText(shown);
}

/** The gate keeps them until the call's result comes. The hash shows that no later call has taken their place. */
async function wholeArguments(store: Store, decision: Decision): Promise<Decision['args']> {
  const [call] = await store.all(findCall(decision));
  return call?.hash === decision.callHash ? (JSON.parse(call.detail) as CallDetail).args : undefined;
}

function whyNotOnce(decision: Decision, { unspent }: Standing, whole: boolean, now: number): string | undefined {
  if (!decision.enforced) return 'The call ran, since the policy is in observe mode';
  if (unspent) return 'The call is approved already, and has not run yet';
  if (isStale(decision, now)) return 'The request has expired. The agent has to make the call again';
  return whole
    ? undefined
    : 'The whole call cannot be shown: it is no longer kept, or its secrets need an admin or approver token';
}

/** Refused values come first. */
async function pathsTo(app: ReviewParts, decision: Decision): Promise<OriginPath[]> {
  const { declarations } = await app.policies.refresh();
  const { reasons, targets } = decision;
  const sourced = [...reasons, ...targets].flatMap(({ value, source }) =>
    value && source ? [[value, source] as const] : [],
  );
  return Promise.all(
    [...new Map(sourced)].slice(0, MOST_PATHS).map(async ([value, source]) => {
      const [event] = await app.store.all(eventsAmong({ ids: [source.id] }));
      return {
        value,
        source,
        ...passageOf(event, declarations, value),
        notes: await notesBefore(app, decision, value),
      };
    }),
  );
}
