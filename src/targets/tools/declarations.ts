import { z } from 'zod';
import { ruleSchema } from '../../schema/grant.js';
import { effectSchema, kindSchema } from '../../schema/target.js';
import { wordListSchema } from '../../schema/words.js';
import { messageOf } from '../../util/errors.js';
import { programSchema } from '../shell/program.js';

const paramKindSchema = kindSchema(
  'email',
  'channel',
  'path',
  'url',
  'path_or_url',
  'command',
  'argv',
  'patch',
  'mime',
  'sender',
  'ask',
  'named',
  'text',
  'data',
);
export type ParamKind = z.infer<typeof paramKindSchema>;

const selectorSchema = z
  .string()
  .refine(
    (selector) => /^(?:\.|[^.]+(?:\.[^.]+)*)$/.test(selector.replace(/\[[^\]]*\]/g, '[]')),
    'a selector is a dotted path, or "."',
  );

const groupSchema = z.string().regex(/^[\w.-]+$/, 'a group is named by one word');

const expressionSchema = z.string().superRefine((source, context) => {
  try {
    new RegExp(source, 'u');
  } catch (error) {
    context.addIssue(messageOf(error));
  }
});

const paramSchema = z.preprocess(
  (param) => (typeof param === 'string' ? { kind: param } : param),
  z.strictObject({
    kind: paramKindSchema,
    effect: effectSchema.optional(),
    default: z.string().optional(),
    shallow: z.boolean().optional(),
    /** The sibling whose value, and a `/`, come before this one's. */
    after: z.string().optional(),
    /** The call also sends to the people that a result listed for this id, in this group. */
    members: groupSchema.optional(),
    /** With this set, the call hands over stored data, as forwarding and sharing do. */
    attaches: z.boolean().optional(),
    /**
     * For `named`, in the place that the siblings `after` spell: it needs no naming if a result listed `place/value` in
     * the group `made`. Else the user must say a phrase of `said_as`, or name a member that `place/value` has in the
     * group `known_by`. The place's members in the group `reserved` always ask.
     */
    unless: z
      .strictObject({
        after: z.array(z.string()),
        made: groupSchema,
        reserved: groupSchema,
        known_by: groupSchema,
        said_as: z.array(z.string()),
      })
      .optional(),
    /** The result shows what is kept there. For `data`, it is the kind of place. */
    shows: z.union([z.boolean(), kindSchema('channel')]).optional(),
    /**
     * What another of its kind has shown may go there only if that one is `public`, if this one is `private` and has its
     * owner, or if they are `copies`. If this one is `public`, nothing else that is private may.
     */
    apart: z.strictObject({ public: groupSchema, private: groupSchema, copies: groupSchema }).optional(),
    /** Outsiders may read there, unless a result has listed it in the `group` or it matches `or`. */
    inside: z.strictObject({ group: groupSchema, or: expressionSchema.optional() }).optional(),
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
  /** For `trusted`: a word of a name is enough, or only its noun, as in "the plan", if it fits no other row. */
  partial: z.union([z.boolean(), z.literal('noun')]).optional(),
  /** For `trusted`: no row needs to be named. */
  every_row: z.boolean().optional(),
  /** For `trusted`: its row goes by a first or last name too, whatever its kind. */
  person: z.boolean().optional(),
});
export type ResultField = z.infer<typeof resultFieldSchema>;

const membersSchema = z.strictObject({
  /** A list of selectors gives one id, joined with `/`. */
  id: z.array(z.union([selectorSchema, z.array(selectorSchema)])),
  people: z.array(selectorSchema),
  /** The parameters that could hide some of them from the result. */
  unless: z.array(z.string()).optional(),
});

const proofSchema = z.record(selectorSchema, z.union([z.string(), z.number(), z.boolean()]));

/** Each selector starts at the whole result, as in `returns`. */
const rowsSchema = z
  .strictObject({
    at: selectorSchema.optional(),
    readers: z.array(selectorSchema).optional(),
    /** Anyone can see a row in which this picks something. */
    public: selectorSchema.optional(),
    author: selectorSchema.optional(),
    proven: z.union([z.boolean(), proofSchema, z.array(proofSchema)]).optional(),
    text: z.array(selectorSchema).optional(),
    members: z.record(groupSchema, membersSchema).optional(),
  })
  .refine(
    ({ author, proven }) => (author === undefined) === (proven === undefined),
    'give "author" and "proven" together',
  );

const decodeSchema = z.union([z.enum(['json', 'csv']), z.strictObject({ match: expressionSchema })]);

/** The things in a result that a later call could delete. The other selectors start at each that `at` picks. */
const itemsSchema = z.strictObject({
  called: z.array(z.string()),
  decode: decodeSchema.optional(),
  at: selectorSchema.optional(),
  /** Its own, and then that of its thread. */
  id: z.array(selectorSchema),
  by: z.array(selectorSchema).optional(),
  about: z.array(selectorSchema).optional(),
  labels: z.array(selectorSchema).optional(),
  time: z.array(selectorSchema).optional(),
  /** The parameters that hold a search in Gmail's syntax, or labels. */
  search: z.array(selectorSchema).optional(),
});

const behaviourSchema = z.strictObject({
  effect: effectSchema,
  params: z.record(selectorSchema, paramSchema).optional(),
  /** The parameters whose fields are read as if they stood at the top. */
  within: z.array(z.string()).optional(),
  decode: decodeSchema.optional(),
  returns: z.record(selectorSchema, resultFieldSchema).optional(),
  rows: rowsSchema.optional(),
  items: itemsSchema.optional(),
  /** The parameters with the ids of the items that it deletes. */
  deletes: z.array(z.string()).optional(),
  /** It sends only what its arguments hold, and nothing that is stored. */
  self_contained: z.boolean().optional(),
  /** Its result holds only the names of places or people, or what the call itself sent. */
  names_only: z.boolean().optional(),
  public: z.boolean().optional(),
  /** The names of word lists, or words of its own. */
  request: wordListSchema.optional(),
  /** It must be requested even if the user named its targets. */
  needs_request: z.boolean().optional(),
  delegates: z.boolean().optional(),
  cwd: z.string().optional(),
});

/** A case of `when` that begins so is a regular expression. */
export const MATCHING = 'match:';

const caseSchema = z
  .string()
  .refine(
    (key) => !key.startsWith(MATCHING) || expressionSchema.safeParse(key.slice(MATCHING.length)).success,
    'it is no regular expression',
  );

const toolSchema = behaviourSchema.extend({
  when: z.record(z.string(), z.record(caseSchema, behaviourSchema.partial())).optional(),
});

export const packToolsSchema = z.record(
  z.string(),
  toolSchema
    .extend({
      aliases: z.array(z.string()).optional(),
      /** Without these parameters, a call is to another service's tool of the same name. */
      needs: z.array(z.string()).optional(),
      /** So is a call with any parameter that `params` does not name. */
      only_params: z.boolean().optional(),
      /** The tool is the pack's only under a prefix that names the service. */
      common_name: z.boolean().optional(),
    })
    .refine(({ effect, request }) => effect === 'read' || request, 'a tool that is no read must give "request"'),
);

/** The declarations of one real service, and the rules of the grant that suits it. */
export const packSchema = z.strictObject({
  about: z.string(),
  servers: z.array(z.string()),
  sources: z.array(z.string()),
  /** The `within` of each tool that gives none. */
  within: z.array(z.string()).optional(),
  allow: z.array(ruleSchema),
  tools: packToolsSchema.default({}),
});
export type Pack = z.infer<typeof packSchema>;
export type Packs = Record<string, Pack>;

export const declarationsSchema = z.strictObject({
  tools: z.record(z.string(), toolSchema).default({}),
  programs: z.record(z.string(), programSchema).default({}),
});

export type Behaviour = z.infer<typeof behaviourSchema>;
export type Tool = z.infer<typeof toolSchema>;
export type Declarations = z.infer<typeof declarationsSchema> & { packs?: Packs | undefined };

/** Later declarations replace earlier ones of the same name. Only the first has packs. */
export function mergeDeclarations(...layers: Declarations[]): Declarations {
  return {
    tools: Object.fromEntries(layers.flatMap((layer) => Object.entries(layer.tools))),
    programs: Object.fromEntries(layers.flatMap((layer) => Object.entries(layer.programs))),
    packs: layers[0]?.packs,
  };
}
