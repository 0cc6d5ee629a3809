import { z } from 'zod';
import { limits } from '../limits.js';
import { redactText } from '../privacy/redact.js';
import { shortenText } from '../privacy/shorten.js';
import { storable } from '../store/storable.js';

/** The event in which a value was seen. */
export const sourceSchema = z.object({ id: z.string(), session: z.string(), at: z.iso.datetime(), name: z.string() });
export type Source = z.infer<typeof sourceSchema>;

/** A source's name as events keep it: without secrets, and cut short. A name that is kept so stays the same. */
export function storedSource(name: string): string {
  const isCut = name.length < 2 * limits.nameChars && /… \[\d+ more characters\]$/.test(name);
  return storable(redactText(isCut ? name : shortenText(name, limits.nameChars)));
}
