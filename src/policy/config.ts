import { z } from 'zod';
import { nameSchema } from '../schema/name.js';
import { effectSchema } from '../schema/target.js';
import { addedWordsSchema, addWords, wordsSchema } from '../schema/words.js';

const roleSchema = z.strictObject({
  effects: z.array(effectSchema),
  delegates: z.boolean().optional(),
  delegates_to: z.array(z.string()).optional(),
  recalls: z.array(z.enum(['D1', 'D2'])).optional(),
  writes: z.boolean().optional(),
  promotes: z.boolean().optional(),
  reported: z.boolean().optional(),
});

const LISTS = [
  'instruction_files',
  'instruction_folders',
  'instruction_parents',
  'workspace_instructions',
  'guard_files',
  'guard_programs',
  'party_ids',
  'credential_programs',
  'toolchain_folders',
] as const;
type List = (typeof LISTS)[number];

function eachList<Value>(make: (list: List) => Value): Record<List, Value> {
  return Object.fromEntries(LISTS.map((list) => [list, make(list)])) as Record<List, Value>;
}

const segmentsSchema = z.array(z.string().regex(/^[^/*]+(?:\/[^/*]+)*$/, 'give whole segments, with no * or outer /'));

/** Fewer than the refusals that a call keeps, so that those on trial cannot crowd out all others. */
const MOST_OBSERVED_RULES = 50;

export const observeSchema = z.strictObject({
  agents: z.array(nameSchema),
  rules: z.array(z.string().min(1)).max(MOST_OBSERVED_RULES).describe("Codes of the user's own rules"),
});

/** The settings of D0, as in `policies/config.yaml` and `words.yaml`. */
export const configSchema = z.strictObject({
  mode: z.enum(['enforce', 'observe']),
  observe: observeSchema,
  timezone: z.string().refine(isTimeZone, 'give an IANA time zone, such as Europe/Berlin'),
  roles: z.record(z.string(), roleSchema),
  words: wordsSchema,
  ...eachList(() => segmentsSchema),
});
export type Config = z.infer<typeof configSchema>;

const listChangeSchema = z.preprocess(
  (change) => (Array.isArray(change) ? { add: change } : change),
  z.strictObject({ add: segmentsSchema.optional(), remove: segmentsSchema.optional() }),
);

/** A user's `config.yaml`. It holds only changes, so that what a later base adds takes effect too. */
export const configChangesSchema = configSchema
  .extend({
    roles: z.record(z.string(), roleSchema.partial()),
    observe: observeSchema.partial(),
    words: addedWordsSchema,
    ...eachList(() => listChangeSchema),
  })
  .partial();
export type ConfigChanges = z.infer<typeof configChangesSchema>;

export function changeConfig(base: Config, changes: ConfigChanges): Config {
  const roles = Object.entries(changes.roles ?? {}).map(([name, role]) => [
    name,
    { effects: [], ...base.roles[name], ...role },
  ]);
  const lists = eachList((list) => {
    const { add = [], remove = [] } = changes[list] ?? {};
    const removed = new Set(remove.map((entry) => entry.toLowerCase()));
    return [...base[list].filter((entry) => !removed.has(entry.toLowerCase())), ...add];
  });
  return {
    ...base,
    ...changes,
    ...lists,
    observe: {
      agents: changes.observe?.agents ?? base.observe.agents,
      rules: changes.observe?.rules ?? base.observe.rules,
    },
    words: changes.words ? addWords(base.words, changes.words) : base.words,
    roles: { ...base.roles, ...Object.fromEntries(roles) },
  };
}

function isTimeZone(timeZone: string): boolean {
  try {
    return timeZone === 'UTC' || Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}
