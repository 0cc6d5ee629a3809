import type { Destination } from '../../schema/target.js';
import { limits } from '../../util/limits.js';
import { isPublicHost } from './host.js';
import { InvalidValue, refuseControls, refuseLongerThan } from './invalid-value.js';
import { trimEnd } from './text.js';

export interface Url extends Destination {
  scheme: string;
  host: string;
  port: string;
  path: string;
  query: string;
}

const AMBIGUITIES: [RegExp, string][] = [
  [/^[^?#]*\\/, 'it holds a backslash'],
  [/^[^/?#]*\/\/[^/?#]*@/, 'it holds user info'],
  [/^(?:https?|wss?|ftp):(?!\/\/[^/])/i, 'its scheme is not followed by //host'],
  [/^[^?#]*(?:(?:%2f|%5c)(?:\.|%2e){2}(?:[/?#;%]|$)|\/(?:\.|%2e){2}(?:%2f|%5c|;))/i, 'it hides a ".." segment'],
  [/^\S*\s.*:\/\//, 'it could be read as two URLs'],
];

export function hasScheme(text: string): boolean {
  return /^[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))/i.test(text);
}

/** @example parseUrl('Docs.Example:443/a#top').value // 'https://docs.example/a' */
export function parseUrl(spelling: string, kind: 'url' | 'link' = 'url'): Url {
  refuseLongerThan(limits.urlChars, spelling);
  refuseControls(spelling);
  const trimmed = spelling.trim();
  const text = hasScheme(trimmed) ? trimmed : `https://${trimmed.replace(/^\/\//, '')}`;
  const [, ambiguity] = AMBIGUITIES.find(([pattern]) => pattern.test(text)) ?? [];
  if (ambiguity) throw new InvalidValue(`parsers could read it differently: ${ambiguity}`);
  const url = whatwgUrl(text);

  const scheme = url.protocol.slice(0, -1);
  const host = trimEnd(url.hostname.toLowerCase(), '.');
  if (url.hostname && /^$|^\.|\.\./.test(host)) throw new InvalidValue('its host has an empty label');
  const { port, pathname: path, search: query } = url;
  const authority = url.href.startsWith('//', url.protocol.length) ? `//${host}${port && `:${port}`}` : '';
  const isPublic = (scheme === 'https' || scheme === 'http') && isPublicHost(host);
  return { kind, value: `${scheme}:${authority}${path}${query}`, scheme, host, port, path, query, public: isPublic };
}

function whatwgUrl(text: string): URL {
  try {
    return new URL(text);
  } catch {
    throw new InvalidValue('it is not a URL');
  }
}

export function isUrl(destination: Destination): destination is Url {
  return destination.scheme !== undefined;
}
