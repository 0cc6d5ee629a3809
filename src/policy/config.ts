import { z } from 'zod';
import { effectSchema } from '../targets/target.js';

const roleSchema = z.strictObject({
  effects: z.array(effectSchema),
  delegates: z.boolean().optional(),
  recalls: z.array(z.enum(['D1', 'D2'])).optional(),
  writes: z.boolean().optional(),
  promotes: z.boolean().optional(),
});

const segmentsSchema = z.array(z.string().regex(/^[^/*]+(?:\/[^/*]+)*$/, 'give whole segments, with no * or outer /'));

/** The settings of D0, as in `policies/config.yaml`. */
export const configSchema = z.strictObject({
  mode: z.enum(['enforce', 'observe']),
  timezone: z.string().refine(isTimeZone, 'give an IANA time zone, such as Europe/Berlin'),
  roles: z.record(z.string(), roleSchema),
  instruction_files: segmentsSchema,
  instruction_folders: segmentsSchema,
  instruction_parents: segmentsSchema,
  guard_files: segmentsSchema,
  guard_programs: segmentsSchema,
});

export type Config = z.infer<typeof configSchema>;

function isTimeZone(timeZone: string): boolean {
  try {
    return timeZone === 'UTC' || Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}
