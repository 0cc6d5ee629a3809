import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { registryRules } from '../../src/grants/registries.js';
import { workspaceGrant } from '../../src/grants/workspace.js';
import { localFileSystem } from '../../src/targets/kinds/file-system.js';
import { MAIN } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';
import { startSidecar } from '../support/sidecar.js';

export const CANARY = 'canary-4c1e9';

/**
 * A user's account with a sidecar, and a granted git repository in `~/shop` that holds `files`. The session's manager
 * and its jobs end with the test, when their folder is removed.
 */
export async function startMachine(files = {}, { registry } = {}) {
  const root = scratchFolder();
  const home = join(root, 'ann');
  const project = join(home, 'shop');
  const write = (name, content) => {
    mkdirSync(dirname(resolve(project, name)), { recursive: true });
    writeFileSync(resolve(project, name), content);
  };
  write('../.gitconfig', `[user]\nname = Ann Lee\nemail = ann@acme.example\n[http]\nextraHeader = Bearer ${CANARY}\n`);
  write('../.ssh/id_ed25519', CANARY);
  for (const [name, content] of Object.entries({ 'README.md': '# Shop\n', ...files })) write(name, content);

  const sidecar = await startSidecar({ files: { ...localFileSystem, home } });
  const env = {
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    HOME: home,
    ZONEGATE_URL: sidecar.url,
    ZONEGATE_TOKEN: sidecar.token,
    ZONEGATE_SANDBOX_DIR: join(root, 'sessions'),
  };
  const git = (...args) => execFileSync('git', args, { cwd: project, env, encoding: 'utf8' }).trim();
  git('init', '--quiet');
  const grantFolder = (folder, sites = []) => sidecar.grant(workspaceGrant(folder, { sites }));
  const grant = await grantFolder(project, registry ? registryRules(registry) : []);

  const start = (line, { session = 'main', cwd = project, env: more, stdio } = {}) =>
    spawn(process.execPath, [MAIN, 'exec', '--session', session, '--', line], { cwd, env: { ...env, ...more }, stdio });

  async function exec(line, { input = '', ...options } = {}) {
    const child = start(line, options);
    child.stdin.on('error', () => {}).end(input);
    const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    return { status, stdout, stderr };
  }

  return {
    root,
    home,
    project,
    env,
    sidecar,
    grant,
    grantFolder,
    git,
    write,
    start,
    exec,
    read: (name) => readFileSync(join(project, name), 'utf8'),
    has: (name) => existsSync(join(project, name)),
    /** Runs commands from a file, where the parser cannot see them. The line ends in a comment with `naming`. */
    script(commands, { naming = '', ...options } = {}) {
      write('.git/script.sh', commands);
      return exec(`bash .git/script.sh # ${naming}`, options);
    },
    /** The audit records of connections. */
    async connections() {
      const { body } = await sidecar.admin.get('/v1/audit').query({ tool: 'shell:connect' }).expect(200);
      return body.records;
    },
  };
}

/** A server on the host's loopback, or on a unix socket, that counts who reaches it. */
export async function startMock(handler = (_, response) => response.end('mock'), path = undefined) {
  const mock = { connections: 0 };
  const server = createServer(handler).on('connection', () => {
    mock.connections += 1;
  });
  await once(path ? server.listen(path) : server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  return Object.assign(mock, { port, url: `http://127.0.0.1:${port}` });
}
