import { z } from 'zod';
import type { App } from '../app.js';
import type { Decision } from '../audit/decision.js';
import { ZonegateError } from '../errors.js';
import { recordHostAnswer } from '../gate/host-answer.js';
import { nameSchema } from '../name.js';
import { statement } from '../store/query.js';
import type { Tables } from '../store/tables.js';

export const askAnswerSchema = z
  .strictObject({
    session: nameSchema,
    approved: z.boolean(),
    call: nameSchema.optional().describe("Without one, all of the asker's open prompts are declined"),
    asker: nameSchema.optional(),
    recheck: nameSchema.optional().describe('A later decision, which must be about the very same call'),
  })
  .refine(({ approved, call }) => !approved || call !== undefined, 'an approval needs a call');

const open = statement((db, { agent, session, call, asker, decision }: Tables['open_asks']) =>
  db
    .insertInto('open_asks')
    .values({ agent, session, call, asker, decision })
    .onConflict((taken) => taken.columns(['agent', 'session', 'call']).doUpdateSet({ asker, decision })),
);

const openIn = statement((db, p: { agent: string; session: string }) =>
  db.selectFrom('open_asks').selectAll().where('agent', '=', p.agent).where('session', '=', p.session),
);

const close = statement((db, p: Tables['open_asks']) =>
  db
    .deleteFrom('open_asks')
    .where('agent', '=', p.agent)
    .where('session', '=', p.session)
    .where('call', '=', p.call)
    .where('decision', '=', p.decision)
    .returning('decision'),
);

export async function openAsk({ store }: App, asked: Decision, asker = ''): Promise<void> {
  const { id, agent, session, call, decision } = asked;
  if (decision !== 'ask') throw new ZonegateError('conflict', `A host may prompt only for "ask", not "${decision}"`);
  await store.write([open({ agent, session, call, asker, decision: id })]);
}

/** Records the answer to the open prompts that it fits, each only once, and gives their number. */
export async function answerAsks(app: App, agent: string, answer: z.infer<typeof askAnswerSchema>): Promise<number> {
  const { session, call, asker = '', recheck, approved } = answer;
  const asks = await app.store.all(openIn({ agent, session }));
  let answered = 0;
  for (const ask of asks.filter((ask) => (call === undefined ? ask.asker === asker : ask.call === call))) {
    const asked = await app.auditQueries.decision(ask.decision, agent);
    if (recheck && (await app.auditQueries.decision(recheck, agent)).callHash !== asked.callHash) continue;
    const [closed] = await app.store.write([close(ask)]);
    if (closed.length === 0) continue;
    await recordHostAnswer(app.audit, asked, approved);
    answered++;
  }
  return answered;
}
