import { z } from 'zod';
import type { App } from '../app.js';
import { offerFor, offerSchema } from '../approvals/offer.js';
import { isStale, type QueueParts, type Standing, standingOf, statusSchema } from '../approvals/status.js';
import { findSealed } from '../grants/sealed-calls.js';
import { recallInfoSchema } from '../memory/answers.js';
import { recordInfoSchema } from '../memory/record.js';
import { REDACTED } from '../privacy/redact.js';
import { isShortened } from '../privacy/shorten.js';
import { type CallDetail, findCall } from '../provenance/calls.js';
import { sourceSchema } from '../provenance/source.js';
import { statement } from '../store/query.js';
import type { Store } from '../store/store.js';
import { type Decision, decisionSchema } from './decision.js';
import { excerptOf, excerptSchema } from './excerpt.js';
import { notesBefore } from './memory-trail.js';

const pathSchema = z.object({
  value: z.string(),
  source: sourceSchema,
  excerpt: excerptSchema.optional(),
  notes: z
    .array(z.object({ record: recordInfoSchema, recall: recallInfoSchema.optional() }))
    .describe('Memory that held it'),
});

export const explanationSchema = decisionSchema.extend({
  whole: z.boolean().describe('`args` is the whole call'),
  status: statusSchema,
  paths: z.array(pathSchema).describe('How each value from untrusted content came to this call'),
  offer: offerSchema,
});
export type Explanation = z.infer<typeof explanationSchema>;
export type Path = z.infer<typeof pathSchema>;

type Parts = QueueParts & Pick<App, 'memory' | 'seal'>;

const MOST_PATHS = 20;

const textOf = statement((db, p: { id: string }) => db.selectFrom('events').select('text').where('id', '=', p.id));

/**
 * A decision with all that a person needs in order to judge it.
 *
 * @param forApprover Show the secrets of a call that waits, since anything could hide behind a secret's label.
 */
export async function explain(app: Parts, decision: Decision, forApprover: boolean): Promise<Explanation> {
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

  const offer = offerFor(decision, whyNotOnce(decision, standing, whole, app.clock()), standing.answered);
  return { ...decision, args, targets, whole, status: standing.status, paths: await pathsTo(app, decision), offer };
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
  return whole ? undefined : 'The whole call cannot be shown: it is no longer kept, or its secrets need an admin token';
}

/** Refused values come first. */
function pathsTo(app: Parts, decision: Decision): Promise<Path[]> {
  const { reasons, targets } = decision;
  const sourced = [...reasons, ...targets].flatMap(({ value, source }) =>
    value && source ? [[value, source] as const] : [],
  );
  return Promise.all(
    [...new Map(sourced)].slice(0, MOST_PATHS).map(async ([value, source]) => {
      const [event] = await app.store.all(textOf(source));
      return {
        value,
        source,
        excerpt: excerptOf(event?.text ?? null, value),
        notes: await notesBefore(app, decision, value),
      };
    }),
  );
}
