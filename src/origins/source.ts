import { storable } from '../store/storable.js';
import { redactText } from '../targets/redact/redact.js';
import { shortenText } from '../targets/redact/shorten.js';
import { limits } from '../util/limits.js';

/** A source's name as events keep it: without secrets, and cut short. A name that is kept so stays the same. */
export function storedSource(name: string): string {
  const isCut = name.length < 2 * limits.nameChars && /… \[\d+ more characters\]$/.test(name);
  return storable(isCut ? redactText(name) : shortenText(redactText(name), limits.nameChars));
}
