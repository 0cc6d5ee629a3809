import type { Destination } from '../schema/target.js';
import { kindFromShape } from '../targets/guess.js';
import { parseEmails } from '../targets/kinds/email.js';
import { ifValid } from '../targets/kinds/invalid-value.js';
import { parseUrl } from '../targets/kinds/url.js';
import { redactText } from '../targets/redact/redact.js';

/** What a person typed, as the canonical address or URL that it stands for, if it is one. */
export function destinationOf(typed: string): Destination | undefined {
  const kind = kindFromShape(typed);
  if (kind === 'email') return ifValid(() => parseEmails(typed))?.[0];
  return kind === 'url' ? ifValid(() => parseUrl(typed)) : undefined;
}

/** What a person typed, as the log would spell it. */
export function asLogged(typed: string): string {
  const destination = destinationOf(typed);
  return destination?.kind === 'url' ? redactText(destination.value) : (destination?.value ?? typed);
}
