import { z } from 'zod';
import type { Visible } from '../auth/access.js';
import { nameSchema } from '../schema/name.js';
import { outcomeSchema } from '../schema/verdict.js';
import { idAt } from '../util/ids.js';
import { limits } from '../util/limits.js';
import { asLogged } from './spelling.js';

function listOf<Item extends z.ZodType>(item: Item) {
  return z.preprocess((list) => (typeof list === 'string' ? list.split(',') : list), z.array(item).min(1).max(100));
}

const timeSchema = z
  .union([z.iso.datetime({ offset: true }), z.iso.date()], 'give an ISO 8601 date, or a time with its offset')
  .transform((time) => Math.max(0, Date.parse(time)));

export const valueSchema = z.string().trim().min(1).max(limits.urlChars);

export const ranSchema = z
  .enum(['true', 'false'])
  .transform((given) => given === 'true')
  .optional()
  .describe('Only calls that ran, whatever was decided, or only those that did not');

export const idSchema = z.string().regex(/^[0-9a-z]{16}$/, 'is not the id of a record');

export const decisionFilterSchema = z.strictObject({
  since: timeSchema.optional().describe('From this time on'),
  until: timeSchema.optional().describe('Before this time'),
  agent: nameSchema.optional(),
  session: nameSchema.optional(),
  tool: nameSchema.optional().describe('In any letter case'),
  decision: listOf(outcomeSchema).optional().describe('Any of these, separated by commas'),
  ran: ranSchema,
  reason: listOf(nameSchema).optional().describe('Any of these reason codes'),
  value: valueSchema
    .transform(asLogged)
    .optional()
    .describe('A target in any letter case, or a domain, host or folder'),
});

export const auditFilterSchema = decisionFilterSchema.extend({
  type: listOf(nameSchema).optional().describe('Any of these kinds of record'),
});
export type AuditFilter = Visible<z.infer<typeof auditFilterSchema>> & Partial<IdRange>;

export const pagingFields = {
  before: idSchema.optional().describe('The `next` of the page before'),
  limit: z.coerce.number().int().min(1).max(1000).default(50),
};

/** The ids that lie strictly between two bounds. */
export interface IdRange {
  above: string | undefined;
  below: string | undefined;
}

export function rangeOf({ since, until, above = '', below = '~' }: AuditFilter): IdRange {
  const [first, last] = [since === undefined ? '' : idAt(since), until === undefined ? '~' : idAt(until)];
  return { above: first > above ? first : above, below: last < below ? last : below };
}

export type Paging = z.infer<z.ZodObject<typeof pagingFields>>;
