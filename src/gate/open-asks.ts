import { z } from 'zod';
import { stateOf } from '../origins/session-state.js';
import type { Decision } from '../schema/decision.js';
import { nameSchema } from '../schema/name.js';
import { deleteBy, insertInto, selectBy } from '../store/statements.js';
import { Agents } from '../util/agents.js';
import { ZonegateError } from '../util/errors.js';
import { type AnswerParts, hostAnswer } from './host-answer.js';

export const askSchema = z.strictObject({
  decision: nameSchema,
  asker: nameSchema.optional().describe('The sub-agent, if any'),
  reportsAfter: z.boolean().optional().describe('The host will learn of a yes only when the call has run'),
});

export const askAnswerSchema = z
  .strictObject({
    session: nameSchema,
    approved: z.boolean(),
    call: nameSchema.optional().describe("Without one, all of the asker's open prompts are declined"),
    asker: nameSchema.optional(),
    recheck: nameSchema.optional().describe('A later decision, which must be about the very same call'),
    hasRun: z.boolean().optional().describe('The yes is known only because the call ran, so it cannot be refused'),
  })
  .refine(({ approved, call }) => !approved || call !== undefined, 'an approval needs a call');

const open = insertInto('open_asks', ['agent', 'session', 'call', 'asker', 'decision'], ['agent', 'session', 'call']);

const openIn = selectBy('open_asks', 'agent', 'session');

const close = deleteBy('open_asks', 'agent', 'session', 'call');

export async function openAsk(
  { store, lineages }: AnswerParts,
  asked: Decision,
  { asker = '', reportsAfter }: z.infer<typeof askSchema>,
): Promise<void> {
  const { id, agent, session, call, decision } = asked;
  if (decision !== 'ask') throw new ZonegateError('conflict', `A host may prompt only for "ask", not "${decision}"`);
  if (reportsAfter) {
    const rows = asked.limits ? [...(await lineages.read(asked)).rows.values()] : [];
    const isCounted = rows.some((row) => stateOf(row).limits?.some(({ usesLeft }) => usesLeft !== undefined));
    // Another call could take the last use while the prompt is open, and nothing would stop this one then.
    if (isCounted || asked.owes)
      throw new ZonegateError('conflict', `The call ${id} needs a counted use, so it must be approved in the queue`);
  }
  await store.write([open({ agent, session, call, asker, decision: id })]);
}

/** Records the answer to the open prompts that it fits, each only once, and gives their number. */
export async function answerAsks(
  app: AnswerParts,
  agent: string,
  answer: z.infer<typeof askAnswerSchema>,
): Promise<number> {
  const { session, call, asker = '', recheck, approved, hasRun } = answer;
  const outcome = approved ? (hasRun ? 'ran' : 'yes') : call === undefined ? 'dropped' : 'no';
  const findOpen = async () =>
    (await app.store.all(openIn({ agent, session }))).filter((ask) =>
      call === undefined ? ask.asker === asker : ask.call === call,
    );

  let answered = 0;
  for (const ask of await findOpen()) {
    const asked = await app.audit.decision(ask.decision, Agents.only(agent));
    if (recheck && (await app.audit.decision(recheck, Agents.only(agent))).callHash !== asked.callHash) continue;

    let isOpen = false;
    await app.audit.record(agent, async (place) => {
      isOpen = (await findOpen()).some(({ decision }) => decision === ask.decision);
      if (!isOpen) return undefined;
      const changes = await hostAnswer(app, asked, outcome, place);
      changes[0].writes.push(close(ask));
      return changes;
    });
    if (isOpen) answered++;
  }
  return answered;
}
