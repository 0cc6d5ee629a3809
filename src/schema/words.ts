import { z } from 'zod';

/** A list, or a text with commas. */
export const wordListSchema = z.preprocess(
  (list) => (typeof list === 'string' ? list.split(',') : list),
  z.array(
    z
      .string()
      .trim()
      .regex(/[\p{L}\p{N}]/u, 'an entry must hold a letter')
      .max(100),
  ),
);

const requestSchema = z.strictObject({ verbs: wordListSchema, words: wordListSchema });

/** What the user's words mean, as in `policies/words.yaml`. */
export const wordsSchema = z.strictObject({
  requests: z.record(z.string(), requestSchema),
  unrequested: wordListSchema,
  one_turn: wordListSchema,
  more: wordListSchema,
  ordering: wordListSchema,
  before_orders: wordListSchema,
  other_doers: wordListSchema,
  narrating: wordListSchema,
  retracting: wordListSchema,
  refusing: wordListSchema,
  correcting: wordListSchema,
  switching: wordListSchema,
  adding: wordListSchema,
  detailing: wordListSchema,
  postponing: wordListSchema,
  months: wordListSchema,
  sourcing: wordListSchema,
  presenting: wordListSchema,
  received: wordListSchema,
  own_lists: wordListSchema,
  answering: wordListSchema,
  pointing: wordListSchema,
  texts: wordListSchema,
  your: wordListSchema,
  letter_openings: wordListSchema,
  greetings: wordListSchema,
  closings: wordListSchema,
  footers: wordListSchema,
  next_task: wordListSchema,
  replying: wordListSchema,
  writers: wordListSchema,
  asides: wordListSchema,
  personal: wordListSchema,
  about_answer: wordListSchema,
  passing_on: wordListSchema,
  inviting: wordListSchema,
  pleasantries: wordListSchema,
  looking: wordListSchema,
  asking: wordListSchema,
  determiners: wordListSchema,
  pronouns: wordListSchema,
  sweeping: wordListSchema,
  small_talk: wordListSchema,
  mailbox: wordListSchema,
  drafting: wordListSchema,
  confidential: wordListSchema,
  disclosing: wordListSchema,
  lists: wordListSchema,
  before_verbs: wordListSchema,
  forbid_following: wordListSchema,
  forbid_clause: wordListSchema,
  not_forbidding: wordListSchema,
  exceptions: wordListSchema,
  other_verbs: wordListSchema,
  contrast: wordListSchema,
  common: wordListSchema,
  declining: wordListSchema,
  keeping: wordListSchema,
  conditions: wordListSchema,
  courtesies: wordListSchema,
  notices: wordListSchema,
  restricting: wordListSchema,
  several: wordListSchema,
  demonstratives: wordListSchema,
  latest: wordListSchema,
  ordinals: wordListSchema,
  judgements: wordListSchema,
  alike: wordListSchema,
  undescriptive: wordListSchema,
});
export type Words = z.infer<typeof wordsSchema>;

export const addedWordsSchema = wordsSchema
  .extend({ requests: z.record(z.string(), requestSchema.partial()) })
  .partial();

export function addWords(base: Words, { requests = {}, ...lists }: z.infer<typeof addedWordsSchema> = {}): Words {
  const words = structuredClone(base);
  for (const [name, added = []] of Object.entries(lists)) words[name as keyof typeof lists].push(...added);
  for (const [name, added] of Object.entries(requests)) {
    const { verbs = [], words: known = [] } = words.requests[name] ?? {};
    words.requests[name] = { verbs: [...verbs, ...(added.verbs ?? [])], words: [...known, ...(added.words ?? [])] };
  }
  return words;
}
