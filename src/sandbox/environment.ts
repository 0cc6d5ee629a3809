import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { KNOWN_TOKEN } from '../util/known-token.js';

const CREDENTIAL_WORDS =
  /(?:^|_)(?:\w*TOKEN|\w*SECRETS?|\w*PASSWORD|PASSWD|PASS|PASSPHRASE|CREDENTIALS?|CREDS|AUTH|AUTHORIZATION|COOKIE|JWT|PAT|DSN|WEBHOOK|ASKPASS|(?:API|ACCESS|PRIVATE|SIGNING|LICENSE)_?KEYS?|CONNECTION_STRING)(?:_|$)|_(?:KEY|PWD)$/i;
// These carry secrets under other names, or point to agents and sockets that are out of reach.
const CREDENTIAL_NAMES =
  /^(?:GIT_CONFIG_(?:COUNT|KEY_\d+|VALUE_\d+|PARAMETERS)|OP_SESSION_\w+|BW_SESSION|\w+_HEADERS|GPG_AGENT_INFO|DBUS_SESSION_BUS_ADDRESS|XDG_RUNTIME_DIR|(?:HTTPS?|ALL|NO|FTP|NPM_CONFIG(?:_HTTPS)?)_PROXY)$/i;
const URL_WITH_PASSWORD = /:\/\/[^/\s@]*:[^/\s@]+@|https?:\/\/[^/\s@]+@/;
// One word with a long run of letters and digits, as a generated secret is.
const RANDOM_WORD = /^(?!\/)(?=.*\d)(?=.*[a-z])(?=.*[a-z\d]{24})[\w+/=-]+$/is;
const NAMES_NO_SECRET = /(?:^|_)(?:SHA\d*|COMMIT|REV|REVISION|HASH|DIGEST|CHECKSUM|ID|VERSION|DIR|PATH)$/i;

export function withoutZonegate(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('ZONEGATE_')));
}

export function holdsPassword(value: string): boolean {
  return URL_WITH_PASSWORD.test(value);
}

function looksSecret(name: string, value: string): boolean {
  if (holdsPassword(value) || value.includes('PRIVATE KEY') || value.search(KNOWN_TOKEN) >= 0) return true;
  return RANDOM_WORD.test(value) && !NAMES_NO_SECRET.test(name);
}

export function withoutCredentials(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const kept = Object.entries(withoutZonegate(env)).filter(
    ([name, value = '']) => !CREDENTIAL_WORDS.test(name) && !CREDENTIAL_NAMES.test(name) && !looksSecret(name, value),
  );
  return Object.fromEntries(kept);
}

const CACHE_VARIABLES = {
  npm_config_cache: 'npm',
  NPM_CONFIG_CACHE: 'npm',
  pnpm_config_store_dir: 'pnpm-store',
  YARN_CACHE_FOLDER: 'yarn',
  YARN_GLOBAL_FOLDER: 'yarn-berry',
  BUN_INSTALL_CACHE_DIR: 'bun',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  GOCACHE: 'go-build',
  GOMODCACHE: 'go-mod',
  CARGO_HOME: 'cargo',
  GRADLE_USER_HOME: 'gradle',
};

// Programs that were downloaded into the user's cache, and would be lost when XDG_CACHE_HOME moves.
const DOWNLOADED_PROGRAMS = { PLAYWRIGHT_BROWSERS_PATH: '.cache/ms-playwright' };

/** Sends every package manager to the project's own `cache`, so that nothing it stores reaches another project. */
export function cacheVariables(cache: string, home: string, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const moved = Object.entries(CACHE_VARIABLES).map(([name, folder]) => [name, join(cache, folder)]);
  const kept = Object.entries(DOWNLOADED_PROGRAMS)
    .map(([name, folder]) => [name, env[name] ?? join(home, folder)] as const)
    .filter(([, folder]) => existsSync(folder));
  return { XDG_CACHE_HOME: cache, ...Object.fromEntries([...moved, ...kept]) };
}

// These checks would be refused, and the user told, on lines that install nothing.
export const NO_UPDATE_CHECKS = { npm_config_update_notifier: 'false', PIP_DISABLE_PIP_VERSION_CHECK: '1' };

export function proxyVariables(url: string): NodeJS.ProcessEnv {
  const loopback = 'localhost,127.0.0.1,::1,0.0.0.0';
  const variables = Object.entries({ HTTP_PROXY: url, HTTPS_PROXY: url, ALL_PROXY: url, NO_PROXY: loopback });
  return Object.fromEntries([...variables, ...variables.map(([name, value]) => [name.toLowerCase(), value])]);
}
