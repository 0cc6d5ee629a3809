import { existsSync, readFileSync, statSync } from 'node:fs';
import { isIP } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { type ConnectionOptions, checkServerIdentity, createSecureContext, type PeerCertificate } from 'node:tls';
import { messageOf, ZonegateError } from '../../util/errors.js';

const MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'];
const DEFAULT_FILES = {
  sslrootcert: 'root.crt',
  sslcrl: 'root.crl',
  sslcert: 'postgresql.crt',
  sslkey: 'postgresql.key',
};
const PARAMETERS = ['sslmode', ...Object.keys(DEFAULT_FILES), 'sslpassword'];
// Node trusts a list of its own, which lacks the authorities that an administrator has added.
const SYSTEM_BUNDLES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt', '/etc/ssl/cert.pem'];

type FileParameter = keyof typeof DEFAULT_FILES;
export type TlsChoice = { sslmode: string } & Partial<Record<FileParameter | 'sslpassword', string>>;
/** `false` is no TLS. */
export type Transport = ConnectionOptions | false;

const invalid = (message: string): ZonegateError =>
  new ZonegateError('invalid_request', `The database's TLS settings are wrong: ${message}`);

/** Gives a URL's `ssl…` parameters the meaning and the defaults that they have for psql. */
export function tlsChoiceOf({ ssl, ...given }: Record<string, string>, isSocket: boolean): TlsChoice {
  if (Object.keys(given).some((name) => !PARAMETERS.includes(name)) || (ssl ?? 'true') !== 'true') {
    throw invalid(`the URL has an unknown parameter that begins with ssl. Use ${PARAMETERS.join(', ')}`);
  }
  const choice: Partial<TlsChoice> = { ...(ssl && { sslmode: 'require' }), ...given };
  for (const name of Object.keys(DEFAULT_FILES) as FileParameter[])
    choice[name] ??= process.env[`PG${name.toUpperCase()}`];
  const isSystem = choice.sslrootcert === 'system';
  const sslmode = choice.sslmode ?? (process.env.PGSSLMODE || (isSystem ? 'verify-full' : 'prefer'));
  const source = choice.sslmode === undefined ? 'PGSSLMODE' : 'sslmode';
  if (!MODES.includes(sslmode)) throw invalid(`${source} must be one of ${MODES.join(', ')}`);
  if (isSystem && sslmode !== 'verify-full') throw invalid(`with sslrootcert=system, ${source} must be verify-full`);
  const complete = { ...choice, sslmode: isSocket ? 'disable' : sslmode };
  // A wrong file is then bad input at the start, and not a store that fails.
  transportsFor(complete);
  return complete;
}

/** The ways to connect, in the order to try them. Files are read each time, so that a renewed certificate is used. */
export function transportsFor(choice: TlsChoice): Transport[] {
  if (choice.sslmode === 'disable') return [false];
  const tls = tlsOptionsFor(choice);
  if (choice.sslmode === 'allow') return [false, tls];
  return choice.sslmode === 'prefer' ? [tls, false] : [tls];
}

function tlsOptionsFor(choice: TlsChoice): ConnectionOptions {
  const isSystem = choice.sslrootcert === 'system';
  const ca = isSystem ? systemAuthorities() : read(choice, 'sslrootcert');
  if (!ca && !isSystem && choice.sslmode.startsWith('verify-')) {
    throw invalid(
      `${choice.sslmode} needs sslrootcert: the authority's certificate file, or "system" with verify-full`,
    );
  }
  const crl = ca && read(choice, 'sslcrl');
  const cert = read(choice, 'sslcert');
  const key = cert && readKey(choice);
  try {
    return {
      secureContext: createSecureContext({ ca, crl, cert, key, passphrase: choice.sslpassword }),
      // In every mode, an authority that is known is also checked.
      rejectUnauthorized: isSystem || ca !== undefined,
      checkServerIdentity: choice.sslmode === 'verify-full' ? checkName : () => undefined,
    };
  } catch (error) {
    throw invalid(`sslcert, sslkey, sslpassword or sslcrl cannot be used: ${messageOf(error)}`);
  }
}

/** Node never takes a common name for an address. psql does, if the certificate lists no address. */
function checkName(host: string, certificate: PeerCertificate): Error | undefined {
  const namesAddress = isIP(host) > 0 && certificate.subject?.CN === host;
  if (namesAddress && !certificate.subjectaltname?.includes('IP Address:')) return undefined;
  return checkServerIdentity(host, certificate);
}

function systemAuthorities(): Buffer | undefined {
  const file = process.env.SSL_CERT_FILE || SYSTEM_BUNDLES.find((bundle) => existsSync(bundle));
  return file ? readPem('SSL_CERT_FILE', file) : undefined;
}

function readKey(choice: TlsChoice): Buffer {
  const file = fileOf(choice, 'sslkey');
  const key = readPem('sslkey', file);
  const { uid, mode } = statSync(file);
  if (mode & (uid === 0 ? 0o037 : 0o077)) {
    throw invalid(`others can read the sslkey ${file}. Give it mode 600, or 640 if root owns it`);
  }
  return key;
}

/** Only a file that nobody named may be missing. */
function read(choice: TlsChoice, name: FileParameter): Buffer | undefined {
  const file = fileOf(choice, name);
  return choice[name] || existsSync(file) ? readPem(name, file) : undefined;
}

function fileOf(choice: TlsChoice, name: FileParameter): string {
  return choice[name] || join(homedir(), '.postgresql', DEFAULT_FILES[name]);
}

function readPem(name: string, file: string): Buffer {
  try {
    const content = readFileSync(file);
    if (!content.includes('-----BEGIN ')) throw new Error(`${file} is not a PEM file`);
    return content;
  } catch (error) {
    throw invalid(`cannot read ${name}: ${messageOf(error)}`);
  }
}
