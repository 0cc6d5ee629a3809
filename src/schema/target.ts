import { z } from 'zod';

export const effectSchema = z.enum(['read', 'write', 'send']);
export type Effect = z.infer<typeof effectSchema>;

export function strongest(effects: Effect[]): Effect {
  return effectSchema.options.findLast((effect) => effects.includes(effect)) ?? 'read';
}

/** The kinds whose values are parsed one by one. A `command` is a whole line, and has its own module. */
export type ValueKind = 'email' | 'channel' | 'path' | 'url' | 'link' | `id:${string}`;
export type TargetKind = ValueKind | 'command' | 'undeclared';

/** Accepts the given kinds, and `id:<space>`. */
export function kindSchema<const Kind extends string>(...kinds: Kind[]): z.ZodType<Kind | `id:${string}`> {
  const known = new RegExp(`^(?:${kinds.join('|')}|id:[\\w.-]+)$`);
  const error = (issue: { input: unknown }): string =>
    `unknown kind ${JSON.stringify(issue.input)}: use ${kinds.join(', ')} or id:<space>`;
  return z.string({ error }).regex(known, { error }) as z.ZodType<Kind | `id:${string}`>;
}

const destinationSchema = z.strictObject({
  kind: kindSchema('email', 'channel', 'path', 'url', 'link', 'command', 'undeclared'),
  value: z.string().describe('The canonical form'),
  invalid: z.string().optional().describe('Why the value does not parse. It then has no other parts'),
  local: z.string().optional().describe('email: the part before the @'),
  domain: z.string().optional().describe('email: the part after the @, in ASCII'),
  scheme: z.string().optional().describe('url, link: without the colon'),
  host: z.string().optional().describe('url, link: in ASCII, without the port'),
  port: z.string().optional().describe("url, link: empty for the scheme's default"),
  path: z.string().optional().describe('url, link'),
  query: z.string().optional().describe('url, link: with its ?, or empty'),
  public: z.boolean().optional().describe('url, link: http(s), and not loopback, private or link-local'),
  spelled: z.string().optional().describe('path: before symlinks were followed, where that differs'),
  words: z.array(z.string()).optional().describe('command: the program and its known leading words'),
  opaque: z.string().optional().describe('command: what cannot be known before it runs'),
  expanded: z
    .literal(true)
    .optional()
    .describe('command: it is opaque only for globs and variables whose present values are all among the targets'),
  unknown_program: z.literal(true).optional().describe('command: no declaration says what its program does'),
  cwd: z.string().optional().describe('command: the folder that it works on without naming it, or empty if unknown'),
  reads: z.array(z.string()).optional().describe('command: what it may read whole by words that are not surely paths'),
});

/** A canonical value and its parsed parts. */
export type Destination = z.infer<typeof destinationSchema>;

export const targetSchema = destinationSchema.extend({
  param: z.string().describe('The parameter that holds it, as a dotted path'),
  effect: effectSchema.describe('What the call, or the program within it, does with it'),
  guessed: z.literal(true).optional().describe('No declaration gave its kind'),
  shallow: z.literal(true).optional().describe('path: if it is a folder, the files in it are not opened'),
  receives: z.literal(true).optional().describe('path: its program copies or moves its other paths to it'),
  members: z.string().optional().describe('It is an id whose people, in this group, no result has listed'),
  always_asks: z.literal(true).optional().describe('No grant covers it, and only an approval of this very call does'),
  needs_request: z.literal(true).optional().describe('Naming it is no request for the call'),
  attaches: z.literal(true).optional().describe('The call hands it stored data that the session need not have read'),
  shows: z.literal(true).optional().describe("The call's result shows what is kept there"),
  sender: z.literal(true).optional().describe('A message would be sent in its name'),
  quoted: z.literal(true).optional().describe('It stands in prose that may be a mail, or may only quote one'),
  shown_by: z
    .string()
    .optional()
    .describe('undeclared: it would get what this other place or source has shown the session'),
  confined: z
    .enum(['open', 'granted'])
    .optional()
    .describe('The command runs in the sandbox, where this needs no rule, or a path rule that accepts any origin'),
  leaves_sandbox: z.literal(true).optional().describe('command: it would work on the project from outside the sandbox'),
  line: z.string().optional().describe('The digest of the command line that it stands in'),
  program: z.string().optional().describe('The `value` of the command target that it belongs to'),
});

/** A destination at its place in a call. */
export type Target = z.infer<typeof targetSchema> & {
  /** A plain word, or a name that may be a host. It is a target only if untrusted content has shown it as one. */
  tentative?: true;
  /** The groups that tell whether the user must name it, and the place that it belongs to. */
  unless?: { place: string; made: string; reserved: string; known_by: string; said_as: string[] };
  /** The user names it by one of these, and not by its own words. */
  aliases?: Destination[];
  /** The groups that tell whether the content of another place of its kind may go there. */
  apart?: { public: string; private: string; copies: string };
  /** The group that lists it if no outsider can read there. */
  inside?: string;
};
