import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { afterEach, expect, test, vi } from 'vitest';
import { openPostgres } from '../../src/store/postgres/store.js';
import { rawQuery } from '../../src/store/query.js';
import { runSql } from '../support/database.js';
import { postgresProgram, startCluster } from '../support/postgres.js';
import { scratchFolder } from '../support/scratch.js';

const MODES = ['', 'disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'];
const HOW = `select case when ssl then 'tls' else 'plain' end as how from pg_stat_ssl where pid = pg_backend_pid()`;
const RULES = `local all all trust
host all postgres 127.0.0.1/32 trust
hostssl all tls_only 127.0.0.1/32 trust
hostnossl all plain_only 127.0.0.1/32 trust
hostssl all certified 127.0.0.1/32 cert
`;
const psqlVersion = () => Number(/\d+/.exec(execFileSync(postgresProgram('psql'), ['--version'])));

/** A server with TLS, and an empty home that holds the certificates. */
async function startWithTls(serverName = ['-subj', '/CN=db', '-addext', 'subjectAltName=DNS:localhost']) {
  const home = scratchFolder();
  vi.stubEnv('HOME', home);
  const openssl = (...args) => execFileSync('openssl', args, { cwd: home, stdio: 'pipe' });
  const issue = (name, ...args) =>
    openssl(
      ...'req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256'.split(' '),
      ...['-keyout', `${name}.key`, '-out', `${name}.crt`, ...args],
    );
  const signed = ['-CA', 'ca.crt', '-CAkey', 'ca.key'];
  issue('ca', '-subj', '/CN=ca');
  issue('other', '-subj', '/CN=other');
  issue('server', ...signed, ...serverName);
  issue('client', ...signed, '-subj', '/CN=certified');
  const file = (name) => join(home, name);
  const [ssl_ca_file, ssl_cert_file, ssl_key_file] = ['ca.crt', 'server.crt', 'server.key'].map((name) =>
    readFileSync(file(name)),
  );
  const files = { hba_file: RULES, ssl_ca_file, ssl_cert_file, ssl_key_file };
  const cluster = await startCluster({ settings: { ssl: 'on' }, files });
  await runSql(cluster.url, 'create user tls_only; create user plain_only; create user certified');
  return { ...cluster, file, openssl };
}

function urlOf({ port }, { user = 'postgres', at = 'localhost', ...parameters }) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  return `postgres://${user}@${at}:${port}/postgres?${new URLSearchParams(given)}`;
}

async function howConnected(url) {
  const store = openPostgres(url);
  return (await store.all(rawQuery(sql.raw(HOW))).finally(() => store.close()))[0].how;
}

/** How the store connects, which must be how psql does. */
async function besidePsql(server, parameters) {
  const url = urlOf(server, parameters);
  const how = await howConnected(url).catch(() => 'refused');
  const { stdout } = spawnSync(postgresProgram('psql'), ['-XAtwc', HOW, url], { encoding: 'utf8' });
  expect(how, url).toBe(stdout.trim() || 'refused');
  return how;
}

async function eachMode(server, parameters) {
  const hows = [];
  for (const sslmode of MODES) hows.push(await besidePsql(server, { sslmode, ...parameters }));
  return hows.join(' ');
}

afterEach(() => vi.unstubAllEnvs());

test('each mode means what it means to psql', async () => {
  const server = await startWithTls();
  expect(await eachMode(server, {})).toBe('tls plain plain tls tls refused refused');
  for (const user of ['postgres', 'tls_only', 'plain_only']) {
    for (const sslrootcert of ['', server.file('ca.crt'), server.file('other.crt')]) {
      for (const at of ['localhost', '127.0.0.1']) await eachMode(server, { user, sslrootcert, at });
    }
  }
  expect(await eachMode(server, { at: encodeURIComponent(server.socketFolder) })).toMatch(/^(plain ?){7}$/);
  expect(await besidePsql(server, { ssl: 'true' })).toBe('tls');
  expect(await eachMode(await startCluster(), { sslrootcert: server.file('ca.crt') })).toBe(
    'plain plain plain plain refused refused refused',
  );
});

test('an address may be the common name', async () => {
  const server = await startWithTls(['-subj', '/CN=127.0.0.1']);
  const verified = { sslmode: 'verify-full', sslrootcert: server.file('ca.crt') };
  expect(await besidePsql(server, { ...verified, at: '127.0.0.1' })).toBe('tls');
  expect(await besidePsql(server, verified)).toBe('refused');
});

test('variables and the files in ~/.postgresql stand in for the URL', async () => {
  const server = await startWithTls();
  for (const mode of MODES.slice(1)) {
    vi.stubEnv('PGSSLMODE', mode);
    await besidePsql(server, {});
  }
  expect(await besidePsql(server, { sslmode: 'disable' })).toBe('plain');
  for (const [from, to] of [
    ['ca.crt', 'root.crt'],
    ['client.crt', 'postgresql.crt'],
    ['client.key', 'postgresql.key'],
  ]) {
    cpSync(server.file(from), server.file(`.postgresql/${to}`));
  }
  expect(await besidePsql(server, { user: 'certified' })).toBe('tls');
  vi.stubEnv('PGSSLROOTCERT', server.file('other.crt'));
  expect(await besidePsql(server, {})).toBe('refused');
});

test('a client certificate is shown, if its key is private', async () => {
  const server = await startWithTls();
  const certified = { user: 'certified', sslcert: server.file('client.crt'), sslkey: server.file('client.key') };
  expect(await besidePsql(server, { user: 'certified' })).toBe('refused');
  expect(await besidePsql(server, certified)).toBe('tls');
  server.openssl('pkey', '-in', 'client.key', '-out', 'locked.key', '-aes256', '-passout', 'pass:open');
  const locked = { ...certified, sslkey: server.file('locked.key') };
  expect(await besidePsql(server, { ...locked, sslpassword: 'open' })).toBe('tls');
  expect(await besidePsql(server, { ...locked, sslpassword: 'wrong' })).toBe('refused');
  chmodSync(certified.sslkey, 0o644);
  expect(await besidePsql(server, certified)).toBe('refused');
});

test('a revoked certificate is refused', async () => {
  const server = await startWithTls();
  writeFileSync(server.file('index'), '');
  writeFileSync(server.file('ca.cnf'), '[ca]\ndefault_ca=own\n[own]\ndatabase=index\ndefault_md=sha256\n');
  const authority = (...args) =>
    server.openssl(...'ca -config ca.cnf -cert ca.crt -keyfile ca.key'.split(' '), ...args);
  const withList = () => {
    authority('-gencrl', '-crldays', '1', '-out', 'ca.crl');
    return besidePsql(server, {
      sslmode: 'require',
      sslrootcert: server.file('ca.crt'),
      sslcrl: server.file('ca.crl'),
    });
  };
  expect(await withList()).toBe('tls');
  authority('-revoke', 'server.crt');
  expect(await withList()).toBe('refused');
});

test("sslrootcert=system trusts the system's authorities, and only with verify-full", async () => {
  const server = await startWithTls();
  const how = (more) => {
    const parameters = { sslrootcert: 'system', ...more };
    // psql knows the word from version 16.
    if (psqlVersion() >= 16) return besidePsql(server, parameters);
    return howConnected(urlOf(server, parameters)).catch(() => 'refused');
  };
  expect(await how()).toBe('refused');
  vi.stubEnv('SSL_CERT_FILE', server.file('ca.crt'));
  expect([await how(), await how({ at: '127.0.0.1' }), await how({ sslmode: 'require' })]).toEqual([
    'tls',
    'refused',
    'refused',
  ]);
});

test('a wrong value is named', async () => {
  const server = await startWithTls();
  for (const [parameters, message] of [
    [{ sslmode: 'no-verify' }, /sslmode must be one of/],
    [{ sslmode: 'verify-full' }, /verify-full needs sslrootcert/],
    [{ sslmode: 'verify-ca', sslrootcert: 'system' }, /must be verify-full/],
    [{ sslrootcert: server.file('absent') }, /cannot read sslrootcert: ENOENT/],
    [{ sslrootcert: join(server.socketFolder, 'hba_file') }, /is not a PEM file/],
    [{ sslcert: server.file('client.crt') }, /cannot read sslkey/],
    [{ sslcert: server.file('client.crt'), sslkey: server.file('other.key') }, /key values mismatch/],
    [{ sslmode: 'verify-full', sslrootcert: server.file('ca.crt'), at: '127.0.0.1' }, /does not match certificate/],
  ]) {
    await expect(howConnected(urlOf(server, parameters))).rejects.toThrow(message);
  }
  vi.stubEnv('PGSSLMODE', 'yes');
  await expect(howConnected(server.url)).rejects.toThrow(/PGSSLMODE must be one of/);
});
