import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parsePlainExec } from '../../src/cli/plain-exec.js';
import { frontPageOf } from '../../src/sandbox/connections.js';
import { withoutCredentials } from '../../src/sandbox/environment.js';
import { seatbeltRules } from '../../src/sandbox/macos.js';
import { secretsIn } from '../../src/sandbox/system-secrets.js';
import { GuardedNames } from '../../src/util/guarded-names.js';
import { scratchFolder } from '../support/scratch.js';

const guarded = {
  names: ['CLAUDE.md', '.claude/settings.json'],
  markdownFolders: ['skills'],
  closedFolders: ['.claude'],
};

test('credentials are removed from the environment, and look-alikes stay', () => {
  const secret = 'ZONEGATE_URL NPM_TOKEN npm_config__authToken OPENAI_API_KEY PGPASSWORD SSH_AUTH_SOCK MYSQL_PWD';
  const plain = 'PATH PWD OLDPWD GIT_AUTHOR_NAME TOKENIZERS_PARALLELISM KEYTIMEOUT NODE_ENV';
  const env = Object.fromEntries(`${secret} ${plain}`.split(' ').map((name) => [name, 'x']));
  const urls = { CACHE: 'redis://:hunter2@cache', INDEX: 'https://t0ken@pypi.example', DB: 'postgres://ann@db' };
  expect(Object.keys(withoutCredentials({ ...env, ...urls }))).toEqual([...plain.split(' '), 'DB']);
});

test('guarded names match whole segments, in any case and Unicode form', () => {
  const names = new GuardedNames(guarded, []);
  const matching = ['/p/a/claude.MD', '/p/.claude/\u017Fettings.json', '/p/CLA\u200CUDE.md', '/p/skills/a/b.md'];
  const others = ['/p/MY-CLAUDE.md', '/p/CLAUDE.md.set-aside', '/p/settings.json', '/p/skills/a.py'];
  expect([...matching, ...others].filter((path) => names.isGuarded(path))).toEqual(matching);
});

test('a connection is checked as its front page', () => {
  expect([frontPageOf('a.example', 443), frontPageOf('a.example', 80), frontPageOf('::1', 22)]).toEqual([
    'https://a.example/',
    'http://a.example/',
    'http://[::1]:22/',
  ]);
});

test('the rules for macOS close guarded names at any depth, and leave the scratch and the cache writable', () => {
  const [home, sessions] = ['/Users/ann', '/private/tmp/zonegate-501'];
  const hidden = [`${home}/.zonegate`, sessions, `${home}/.cache/zonegate`];
  const own = { scratch: `${sessions}/1/tmp`, cache: `${home}/.cache/zonegate/2`, settings: `${sessions}/1/settings` };
  const reach = { home, write: [`${home}/shop`], read: new Map(), hidden };
  const rules = seatbeltRules({ plan: { home, guarded, readOnly: [] }, reach, ...own });
  expect(rules.denyRead).toEqual(expect.arrayContaining([home, ...hidden]));
  expect(rules.allowWrite).toEqual([`${home}/shop`, own.scratch, own.cache]);
  expect(rules.denyWrite).toContain(`${home}/shop/**/CLAUDE.md`);
  expect(rules.denyWrite.filter((path) => !path.includes('*'))).toEqual([`${home}/.zonegate`]);
});

test('only the plain form of exec skips the parser of command lines', () => {
  expect(parsePlainExec(['--tool', 'Bash', '--', 'ls'])).toEqual({ line: 'ls', options: { tool: 'Bash' } });
  const others = [['ls'], ['--help'], ['--', 'ls', '-l'], ['--tool', '--', 'ls'], ['--other', 'x', '--', 'ls']];
  expect(others.filter(parsePlainExec)).toEqual([]);
});

test('a credential under any name is known by its form', () => {
  const random = 'q7Zk2'.repeat(7);
  const secret = {
    DEPLOY: `ghp_${random}`,
    MAPS: random,
    BUILD_ID: `x sk-${random}`,
    PEM: '-----BEGIN PRIVATE KEY-----',
  };
  const plain = { GITHUB_SHA: 'a1'.repeat(20), BRANCH: 'fix-1234-the-total-of-a-cart', CC: `/nix/store/${random}/cc` };
  expect(withoutCredentials({ ...secret, ...plain })).toEqual(plain);
});

test('what other users may not read among the system settings is a secret', () => {
  const etc = scratchFolder();
  const modes = { hosts: 0o644, shadow: 0o640, 'app/': 0o755, 'app/key': 0o600, 'vpn/': 0o700, 'vpn/key': 0o644 };
  for (const [name, mode] of Object.entries(modes)) {
    if (name.endsWith('/')) mkdirSync(join(etc, name));
    else writeFileSync(join(etc, name), '');
    chmodSync(join(etc, name), mode);
  }
  expect(secretsIn(etc).sort()).toEqual(['app/key', 'shadow', 'vpn'].map((name) => join(etc, name)));
});
