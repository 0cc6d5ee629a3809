import { z } from 'zod';
import { effectSchema, kindSchema } from '../../schema/target.js';
import { wordListSchema } from '../../schema/words.js';
import { programSchema } from '../shell/program.js';

const paramKindSchema = kindSchema('email', 'channel', 'path', 'url', 'command', 'argv', 'patch', 'text', 'data');
export type ParamKind = z.infer<typeof paramKindSchema>;

const selectorSchema = z.string().regex(/^(?:\.|[^.]+(?:\.[^.]+)*)$/, 'a selector is a dotted path, or "."');

const paramSchema = z.preprocess(
  (param) => (typeof param === 'string' ? { kind: param } : param),
  z.strictObject({
    kind: paramKindSchema,
    effect: effectSchema.optional(),
    default: z.string().optional(),
    shallow: z.boolean().optional(),
  }),
);
export type Param = z.infer<typeof paramSchema>;

const resultFieldSchema = z.strictObject({
  kind: kindSchema('email', 'channel', 'path', 'url'),
  origin: z
    .string()
    .regex(/^[a-z][\w-]*$/, 'an origin is "trusted" or a lower-case label')
    .refine((origin) => !['user', 'earlier', 'agent', 'any', 'delegated'].includes(origin), {
      error: ({ input }) => `a result cannot give the origin "${input}": use "trusted" or a label of your own`,
    }),
  /** For `trusted`: the fields beside it by which a user may name its row. */
  names: z.array(selectorSchema).optional(),
  /** For `trusted`: a word of a name is enough, if it fits no other row. */
  partial: z.boolean().optional(),
  /** For `trusted`: no row needs to be named. */
  every_row: z.boolean().optional(),
});
export type ResultField = z.infer<typeof resultFieldSchema>;

/** Each selector starts at the whole result, as in `returns`. */
const rowsSchema = z
  .strictObject({
    at: selectorSchema.optional(),
    readers: z.array(selectorSchema).optional(),
    author: selectorSchema.optional(),
    proven: z.union([z.boolean(), z.record(selectorSchema, z.union([z.string(), z.number(), z.boolean()]))]).optional(),
    text: z.array(selectorSchema).optional(),
  })
  .refine(
    ({ author, proven }) => (author === undefined) === (proven === undefined),
    'give "author" and "proven" together',
  );

const behaviourSchema = z.strictObject({
  effect: effectSchema,
  params: z.record(selectorSchema, paramSchema).optional(),
  returns: z.record(selectorSchema, resultFieldSchema).optional(),
  rows: rowsSchema.optional(),
  public: z.boolean().optional(),
  /** The names of word lists, or words of its own. */
  request: wordListSchema.optional(),
  delegates: z.boolean().optional(),
  cwd: z.string().optional(),
});

const toolSchema = behaviourSchema.extend({
  when: z.record(z.string(), z.record(z.string(), behaviourSchema.partial())).optional(),
});

export const declarationsSchema = z.strictObject({
  tools: z.record(z.string(), toolSchema).default({}),
  programs: z.record(z.string(), programSchema).default({}),
});

export type Behaviour = z.infer<typeof behaviourSchema>;
export type Tool = z.infer<typeof toolSchema>;
export type Declarations = z.infer<typeof declarationsSchema>;

/** Later declarations replace earlier ones of the same name. */
export function mergeDeclarations(...layers: Declarations[]): Declarations {
  return {
    tools: Object.fromEntries(layers.flatMap((layer) => Object.entries(layer.tools))),
    programs: Object.fromEntries(layers.flatMap((layer) => Object.entries(layer.programs))),
  };
}

const UNDECLARED: Behaviour = { effect: 'send' };

/** What a tool does when it is called with `args`. */
export function behaviourOf({ tools }: Declarations, name: string, args: Record<string, unknown>): Behaviour {
  const tool = Object.hasOwn(tools, name) ? tools[name] : undefined;
  if (!tool?.when) return tool ?? UNDECLARED;
  let behaviour: Behaviour = tool;
  for (const [param, cases] of Object.entries(tool.when)) {
    const value = args[param];
    const chosen = typeof value !== 'object' && Object.hasOwn(cases, String(value)) ? cases[String(value)] : undefined;
    behaviour = {
      ...behaviour,
      ...chosen,
      params: { [param]: { kind: 'data' }, ...behaviour.params, ...chosen?.params },
    };
  }
  return behaviour;
}
