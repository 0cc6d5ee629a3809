import { ZonegateError } from './errors.js';
/** Throws `complaint` unless `text` is an http or https URL with no user name or password. */
export function plainHttpUrl(text: string, complaint: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url.href;
  throw new ZonegateError('invalid_request', complaint);
}
