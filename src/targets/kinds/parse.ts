import type { Destination, ValueKind } from '../../schema/target.js';
import { parseChannel } from './channel.js';
import { parseEmails } from './email.js';
import { parseId } from './id.js';
import { isFileUrl, type Place, parsePaths } from './path.js';
import { parseUrl } from './url.js';

/** The destinations that `text` holds as a `kind`. Throws `InvalidValue`. */
export function parseValue(kind: ValueKind, text: string, place: Place): Destination[] {
  switch (kind) {
    case 'email':
      return parseEmails(text);
    case 'channel':
      return [parseChannel(text)];
    case 'path':
      return parsePaths(text, place);
    case 'url':
      return isFileUrl(text) ? parsePaths(text, place) : [parseUrl(text)];
    case 'link':
      return [parseUrl(text, 'link')];
    default:
      return [parseId(kind, text)];
  }
}
