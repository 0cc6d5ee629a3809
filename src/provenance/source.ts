import { z } from 'zod';

/** The event in which a value was seen. */
export const sourceSchema = z.object({ id: z.string(), session: z.string(), at: z.iso.datetime(), name: z.string() });
export type Source = z.infer<typeof sourceSchema>;
