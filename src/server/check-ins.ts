import { z } from 'zod';
import { nameSchema } from '../schema/name.js';
import { query, statement } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import { toIso } from '../util/time.js';

export const checkInSchema = z.strictObject({
  guard: nameSchema.describe('The adapter, such as openclaw or mcp:files'),
  stage: z.enum(['start', 'prompt', 'call']).describe('It has loaded, seen a prompt, or seen a tool call'),
});

export const checkInInfoSchema = z.object({
  agent: z.string(),
  guard: z.string(),
  stage: z.string(),
  token: z.string().describe("The id of the guard's token"),
  at: z.iso.datetime(),
});
export type CheckIn = z.infer<typeof checkInInfoSchema>;

export const recordCheckIn = statement((db, { agent, guard, stage, token, at }: Tables['check_ins']) =>
  db
    .insertInto('check_ins')
    .values({ agent, guard, stage, token, at })
    .onConflict((taken) => taken.columns(['agent', 'guard', 'stage']).doUpdateSet({ token, at })),
);

export async function listCheckIns(store: Store, agent: string | undefined): Promise<CheckIn[]> {
  const rows = await store.all(
    query((db) => {
      const all = db.selectFrom('check_ins').selectAll().orderBy('agent').orderBy('guard');
      return agent === undefined ? all : all.where('agent', '=', agent);
    }),
  );
  return rows.map((row) => ({ ...row, at: toIso(row.at) }));
}
