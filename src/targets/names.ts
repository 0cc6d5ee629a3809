import type { Destination } from '../schema/target.js';
import { canonicalChat } from './kinds/chat.js';
import { canonicalPhone } from './kinds/phone.js';
import { foldCase, trimEnd } from './kinds/text.js';
import { isUrl, type Url } from './kinds/url.js';

/** How many levels below it a folder or site still passes on its origin. It bounds the look-ups for one target. */
const MAX_LEVELS = 32;

/** The name under which evidence about a destination is kept. A link shares it with its URL. */
export function nameOf(destination: Destination): string {
  const { kind, value } = destination;
  if (isUrl(destination) && destination.host) {
    return `url:${siteOf(destination)}${trimEnd(destination.path, '/')}${destination.query}`;
  }
  // A disk may spell an accent apart from its letter, and a person never does.
  if (kind === 'path') return `path:${value.normalize('NFC')}`;
  if (kind === 'link') return `url:${value}`;
  if (kind === 'undeclared') return `value:${foldCase(value)}`;
  return `${kind}:${kind.startsWith('id:') ? foldCase(value) : value}`;
}

export function phoneName(canonical: string): string {
  return `id:phone:${canonical}`;
}

/** The name that a phone number or a chat has however it is spelled. */
export function canonicalNamesOf({ kind, value }: Destination): string[] {
  if (kind !== 'id:phone' && kind !== 'id:chat') return [];
  const chat = canonicalChat(value);
  const phone = kind === 'id:phone' || chat.startsWith('+') ? canonicalPhone(chat) : undefined;
  return [phone ? phoneName(phone) : nameOf({ kind, value: chat })];
}

/** Every name that a destination answers to, when the user or a declared field gives it. */
export function namesOf(destination: Destination): string[] {
  const { kind, value, host } = destination;
  if (host) return [nameOf(destination), hostName(host)];
  if (kind !== 'channel' && !kind.startsWith('id:')) return [nameOf(destination)];
  return [...new Set([nameOf(destination), nameOf({ kind: 'undeclared', value }), ...canonicalNamesOf(destination)])];
}

/** The name that stands for a site's front page, and for nothing below it. */
export function frontPageName(page: Destination): string {
  return `front:${nameOf(page)}`;
}

export function hostName(host: string): string {
  return `host:${host}`;
}

/** The names of the folders or pages that a path or URL lies below. */
export function namesAbove(destination: Destination): string[] {
  if (destination.kind === 'path')
    return prefixesOf(destination.value.normalize('NFC')).map((folder) => `path:${folder || '/'}`);
  if (!isUrl(destination) || !destination.host) return [];
  const path = trimEnd(destination.path, '/') + (destination.query && '/');
  return prefixesOf(path).map((page) => `url:${siteOf(destination)}${page}`);
}

function siteOf({ scheme, host, port }: Url): string {
  return `${scheme}://${host}${port && `:${port}`}`;
}

function prefixesOf(path: string): string[] {
  const prefixes: string[] = [];
  for (let end = path.indexOf('/'); end >= 0 && prefixes.length < MAX_LEVELS; end = path.indexOf('/', end + 1)) {
    prefixes.push(path.slice(0, end));
  }
  return prefixes;
}
