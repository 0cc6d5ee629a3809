import { unescape as decode } from 'node:querystring';
import type pg from 'pg';
import { ZonegateError } from '../../util/errors.js';
import { type TlsChoice, tlsChoiceOf } from './tls.js';

export interface Server {
  config: pg.ClientConfig;
  tls: TlsChoice;
  /** The settings among the options. They are made with SQL, since a pooler refuses or drops options. */
  settings: Record<string, string>;
  /** The other options, by which some hosts route a connection. */
  switches: string;
}

// As for psql, a password may hold ? and #, and the host may be left out.
const URL_PARTS =
  /^\w+:\/\/(?:(?<user>[^:/?]*)(?::(?<password>[^/]*))?@)?(?:\[(?<ip>[^\]]*)\]|(?<host>[^:/?@]*))(?::(?<port>\d*))?(?:\/(?<dbname>[^?@]*))?(?:\?(?<query>.*))?$/s;
const SETTING = /(?:-c\s*|--)(?<name>[^\s=]+)=(?<value>(?:\\.|\S)*)|(?:\\.|\S)+/gs;

/** Reads a URL, and the variables that stand in for its parts. No error quotes it, since it may hold a password. */
export function parsePostgresUrl(url: string): Server {
  const parts = URL_PARTS.exec(url.trim())?.groups;
  if (!parts) {
    throw new ZonegateError(
      'invalid_request',
      'The database URL must be postgres://USER:PASSWORD@HOST:PORT/DATABASE, with one host. In a name or password, write / as %2F and @ as %40',
    );
  }
  const { query, ip, ...written } = parts;
  const entries = [
    ...Object.entries({ ...written, host: ip ?? written.host }).map(
      ([name, value]) => [name, decode(value ?? '')] as const,
    ),
    ...new URLSearchParams(query),
  ];
  const isAboutTls = ([name]: readonly [string, string]): boolean => /^ssl(?!negotiation$)/i.test(name);
  const { dbname, port, options, ...config } = Object.fromEntries(entries.filter((entry) => !isAboutTls(entry)));
  const isSocket = (config.host || process.env.PGHOST || '').startsWith('/');
  return {
    config: { database: dbname, ...config, port: portOf(port || process.env.PGPORT || '5432') },
    tls: tlsChoiceOf(Object.fromEntries(entries.filter(isAboutTls)), isSocket),
    ...splitOptions(options ?? process.env.PGOPTIONS ?? ''),
  };
}

function portOf(text: string): number {
  const port = Number(text);
  if (Number.isInteger(port) && port >= 1 && port <= 65_535) return port;
  throw new ZonegateError('invalid_request', "The database's port must be a number from 1 to 65535");
}

function splitOptions(options: string): Pick<Server, 'settings' | 'switches'> {
  const settings: Record<string, string> = {};
  const switches: string[] = [];
  for (const { 0: word, groups: { name, value = '' } = {} } of options.matchAll(SETTING)) {
    if (name) settings[name.toLowerCase().replaceAll('-', '_')] = value.replace(/\\(.)/gs, '$1');
    else switches.push(word);
  }
  return { settings, switches: switches.join(' ') };
}
