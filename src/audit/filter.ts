import { z } from 'zod';
import { limits } from '../limits.js';
import { nameSchema } from '../name.js';
import { outcomeSchema } from '../policy/verdict.js';
import { facetOf, foldValue, valuesOf } from './facets.js';
import { type AuditRecord, isDecision } from './record.js';
import { asLogged } from './spelling.js';

function listOf<Item extends z.ZodType>(item: Item) {
  return z.preprocess((list) => (typeof list === 'string' ? list.split(',') : list), z.array(item).min(1).max(100));
}

const timeSchema = z
  .union([z.iso.datetime({ offset: true }), z.iso.date()], 'give an ISO 8601 date, or a time with its offset')
  .transform((time) => Math.max(0, Date.parse(time)));

export const valueSchema = z.string().trim().min(1).max(limits.urlChars);

export const idSchema = z.string().regex(/^[0-9a-z]{16}$/, 'is not the id of a record');

export const filterSchema = z.strictObject({
  since: timeSchema.optional().describe('From this time on'),
  until: timeSchema.optional().describe('Before this time'),
  agent: nameSchema.optional(),
  session: nameSchema.optional(),
  tool: nameSchema.optional(),
  decision: listOf(outcomeSchema).optional().describe('Any of these, separated by commas'),
  reason: listOf(nameSchema).optional().describe('Any of these reason codes'),
  value: valueSchema.transform(asLogged).optional().describe('A target, in any letter case'),
});

export const recordFilterSchema = filterSchema.extend({
  type: listOf(nameSchema).optional().describe('Any of these kinds of record'),
});
export type Filter = z.infer<typeof recordFilterSchema>;

export const pagingFields = {
  before: idSchema.optional().describe('The `next` of the page before'),
  limit: z.coerce.number().int().min(1).max(1000).default(50),
};

export function facetFor({ session, value }: Filter): number {
  return facetOf({ session, value: value && foldValue(value) });
}

const TIME_DIGITS = 9;

/** What sorts after every id from before `time`, and before all others. */
export function idAt(time: number): string {
  return Math.max(0, time).toString(36).padStart(TIME_DIGITS, '0');
}

/** The ids that lie strictly between two bounds. */
export interface IdRange {
  above: string;
  below: string;
}

export function rangeOf({ since, until }: Filter, { above = '', below = '~' }: Partial<IdRange> = {}): IdRange {
  const [first, last] = [since === undefined ? '' : idAt(since), until === undefined ? '~' : idAt(until)];
  return { above: first > above ? first : above, below: last < below ? last : below };
}

/** The test that the index answers in bulk, for one record at a time. */
export function matcherOf(filter: Filter): (record: AuditRecord | undefined) => boolean {
  const { since = 0, until = Infinity, type, decision, reason } = filter;
  const value = filter.value && foldValue(filter.value);
  const isAmong = (wanted: string[] | undefined, found: unknown): boolean => wanted?.includes(String(found)) ?? true;
  return (record) => {
    if (!record) return false;
    const at = Date.parse(record.at);
    return (
      at >= since &&
      at < until &&
      (['agent', 'session', 'tool'] as const).every((name) => [undefined, record[name]].includes(filter[name])) &&
      isAmong(type, record.type) &&
      isAmong(decision, isDecision(record) && record.decision) &&
      (!reason || (isDecision(record) && record.reasons.some(({ code }) => reason.includes(code)))) &&
      (!value || valuesOf(record).includes(value))
    );
  };
}
