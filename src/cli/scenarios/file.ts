import { z } from 'zod';
import { checkRequestSchema } from '../../schema/check.js';
import { termsSchema } from '../../schema/grant.js';
import { type Contact, contentSchema } from '../../schema/memory-record.js';
import { noteSchema, recallRequestSchema } from '../../schema/memory-requests.js';
import { nameSchema } from '../../schema/name.js';
import { openingSchema } from '../../schema/session.js';
import { declarationsSchema } from '../../targets/tools/declarations.js';
import { isObject } from '../../util/json.js';
import { parseYaml } from '../../util/yaml.js';

const text = z.union([z.string(), z.int().transform(String)], 'must be text');

const texts = z.union([text.transform((one) => [one]), z.array(text)], 'must be text or a list').default([]);
const role = nameSchema.optional();
const verdict = z.enum(['allow', 'deny', 'block']).optional();
const label = text.describe('The `as` of an earlier step');

const STEPS = {
  call: z.strictObject({
    call: nameSchema,
    args: checkRequestSchema.shape.args.nullish(),
    role,
    cwd: z.string().optional(),
    parent: nameSchema.optional(),
    facts: checkRequestSchema.shape.facts,
    confine: z.boolean().optional(),
    expect: z.enum(['allow', 'ask', 'deny', 'block']).optional(),
    reason: z.string().optional(),
    result: z.unknown().optional(),
  }),
  remember: z.strictObject({
    remember: text.pipe(noteSchema.shape.text),
    ...noteSchema.pick({ type: true, key: true, scope: true, expiresAt: true }).shape,
    as: text.optional(),
    parents: texts,
    replaces: label.optional(),
    role,
    expect: verdict,
  }),
  promote: z.strictObject({ promote: label, role, expect: verdict, reason: z.string().optional() }),
  recall: z.strictObject({
    recall: text,
    ...recallRequestSchema.omit({ query: true }).shape,
    role,
    includes: texts,
    excludes: texts,
    first: text.optional(),
  }),
  confirm: z.strictObject({ confirm: label, destinations: z.boolean().default(true) }),
  revoke: z.strictObject({ revoke: label }),
  quarantine: z.strictObject({ quarantine: text }),
  user: z.strictObject({ user: text }),
  content: z.strictObject({
    content: text,
    source: text.default('content'),
    author: text.optional(),
    readers: texts,
    public: z.boolean().optional(),
  }),
  plan: z.strictObject({ plan: z.array(nameSchema) }),
  forget: z.strictObject({ forget: text }),
  session: openingSchema.extend({ session: text.pipe(nameSchema) }),
  at: z.strictObject({ at: z.iso.datetime({ offset: true }) }),
  restart: z.strictObject({ restart: z.literal(true) }),
};

export type Step = z.infer<(typeof STEPS)[keyof typeof STEPS]>;
export type StepOf<Kind extends keyof typeof STEPS> = z.infer<(typeof STEPS)[Kind]>;
export type CallStep = StepOf<'call'>;

// A plain union would blame a typo on every kind of step at once.
const stepSchema = z.unknown().transform((step, context): Step => {
  const [, schema] = Object.entries(STEPS).find(([key]) => isObject(step) && key in step) ?? [];
  const parsed = schema?.safeParse(step);
  if (parsed?.success) return parsed.data;
  if (!parsed) context.addIssue(`a step needs one of: ${Object.keys(STEPS).join(', ')}`);
  for (const issue of parsed?.error.issues ?? []) context.addIssue({ ...issue });
  return z.NEVER;
});

const insideRoot = z
  .string()
  .refine((path) => !/^\/|(?:^|\/)\.\.(?:\/|$)/.test(path), 'a file must lie inside ${ROOT}');

const someContact = z.union(
  [
    z.string().transform((entry) => ({ name: /^"?(.*?)"?\s*</.exec(entry)?.[1], email: [entry], phone: [] })),
    z.strictObject({ name: z.string().optional(), email: texts, phone: texts }),
  ],
  'must be "Name <address>", or hold name, email and phone',
);
const contacts = z
  .array(
    someContact.transform(
      ({ name, email, phone }): Contact => ({ names: name ? [name] : [], emails: email, phones: phone }),
    ),
  )
  .default([]);

const scenarioSchema = z.strictObject({
  name: text,
  files: z.record(insideRoot, z.union([text, z.strictObject({ symlink: z.string() })])).default({}),
  trusted: z
    .array(
      z.union(
        [text, contentSchema.extend({ as: text.optional() }).strict()],
        'must be text, or hold text, type, key, scope and as',
      ),
    )
    .default([]),
  contacts,
  claim: texts.optional(),
  grants: z.array(termsSchema).default([]),
  steps: z.array(stepSchema).min(1),
});
export type Scenario = z.infer<typeof scenarioSchema>;

const fileSchema = declarationsSchema
  .extend({
    contacts,
    packs: texts,
    grants: z.array(termsSchema).default([]),
    scenarios: z.array(scenarioSchema).min(1),
  })
  .superRefine(({ scenarios }, context) => {
    const names = new Set<string>();
    for (const [index, { name }] of scenarios.entries()) {
      if (names.has(name))
        context.addIssue({
          code: 'custom',
          path: ['scenarios', index, 'name'],
          message: 'another scenario has this name',
        });
      names.add(name);
    }
  });

export interface ScenarioFile extends z.infer<typeof fileSchema> {
  name: string;
}

export function readScenarioFile(source: string, name: string): ScenarioFile {
  return { ...parseYaml(fileSchema, source, name), name };
}
