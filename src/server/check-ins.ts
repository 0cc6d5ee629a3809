import { z } from 'zod';
import { nameSchema } from '../schema/name.js';
import { ofAgents } from '../store/agents.js';
import { query } from '../store/query.js';
import { insertInto } from '../store/statements.js';
import type { Store } from '../store/store.js';
import type { Agents } from '../util/agents.js';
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

export const recordCheckIn = insertInto(
  'check_ins',
  ['agent', 'guard', 'stage', 'token', 'at'],
  ['agent', 'guard', 'stage'],
);

export async function listCheckIns(store: Store, agents: Agents): Promise<CheckIn[]> {
  const rows = await store.all(
    query((db) => db.selectFrom('check_ins').selectAll().where(ofAgents(agents)).orderBy('agent').orderBy('guard')),
  );
  return rows.map((row) => ({ ...row, at: toIso(row.at) }));
}
