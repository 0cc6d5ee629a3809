import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { quoted } from '../../src/util/quote.js';
import { stoppedUrl } from '../adapters/support.js';
import { MAIN } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';
import { ROOT, tokensOf } from './pages.js';

const PACKAGES = ['ai', 'langchain', '@langchain', '@openai', 'jose', 'zod'];

/** Someone who follows one page, in a new account with `zonegate` on the PATH and a free port in place of 7399. */
export class Reader {
  #blocks;
  #unread;
  #root = scratchFolder();
  #replacements = new Map();
  #groups = [];
  home = join(this.#root, 'user');
  folder = join(this.home, 'project');

  static async of(page) {
    return new Reader(page, await stoppedUrl());
  }

  constructor(page, url) {
    // Python blocks need the package and its frameworks, so clients/python/tests/test_docs.py runs them.
    this.#blocks = tokensOf(page, 'code').filter(({ lang }) => lang !== 'python');
    this.#unread = new Set(this.#blocks);
    this.url = url;
    this.#replacements.set('http://127.0.0.1:7399', url);
    this.env = {
      PATH: `${this.#root}/bin:${process.env.PATH}`,
      HOME: this.home,
      ZONEGATE_URL: url,
      ZONEGATE_PORT: new URL(url).port,
      ZONEGATE_PASSPHRASE: 'correct horse',
      ZONEGATE_OPA: process.env.ZONEGATE_OPA ?? 'opa',
    };
    mkdirSync(this.folder, { recursive: true });
    mkdirSync(join(this.#root, 'node_modules'));
    symlinkSync(ROOT, join(this.#root, 'node_modules/zonegate'));
    for (const name of PACKAGES) symlinkSync(join(ROOT, 'node_modules', name), join(this.#root, 'node_modules', name));
    // A sidecar stays in the background, as if it had a terminal of its own.
    const cli = `${quoted(process.execPath)} ${quoted(MAIN)} "$@"`;
    this.standIn('zonegate', `if [ "$1" = serve ]; then ${cli} & else exec ${cli}; fi`);
    onTestFinished(() => this.stop());
  }

  /** The blocks that the test has not used. */
  get unread() {
    return [...this.#unread].map(({ text }) => text);
  }

  /** The one block that holds `words`, which are text or a pattern. */
  block(words) {
    const found = this.#blocks.filter(({ text }) => (words.test ? words.test(text) : text.includes(words)));
    expect(found, `blocks with "${words}"`).toHaveLength(1);
    this.#unread.delete(found[0]);
    const text = [...this.#replacements].reduce((text, pair) => text.replaceAll(...pair), found[0].text);
    return { lang: found[0].lang, text };
  }

  /** Runs a block and gives what it prints. `before` and `after` are the code that a fragment leaves to its reader. */
  async run(words, { before = '', after = '' } = {}) {
    const { lang, text } = this.block(words);
    const commands = lang === 'console' ? text.match(/(?<=^\$ ).*/gm).join('\n') : text;
    const code = [before, commands, after].join('\n');
    if (lang === 'js') return this.sh(`node ${this.write('example.mjs', code)}`);
    expect(['sh', 'console']).toContain(lang);
    return this.sh(code);
  }

  /** Runs commands, which must all succeed, and gives what they print. What they export lasts. */
  async sh(commands) {
    const [out, err, env] = ['out', 'err', 'env'].map((name) => join(this.#root, `${name}${this.#groups.length}`));
    const script = `exec >${quoted(out)} 2>${quoted(err)}\n${commands}\nenv -0 >${quoted(env)}`;
    const options = { cwd: this.folder, env: this.env, stdio: 'ignore', detached: true };
    const shell = spawn('bash', ['-eo', 'pipefail', '-c', script], options);
    this.#groups.push(shell.pid);
    const [status] = await once(shell, 'exit');
    const printed = readFileSync(out, 'utf8').trim();
    expect(status, `${commands}\n${printed}\n${readFileSync(err, 'utf8')}`).toBe(0);
    const variables = readFileSync(env, 'utf8').matchAll(/([^=\0]+)=([^\0]*)/g);
    this.env = Object.fromEntries([...variables].map(([, name, value]) => [name, value]));
    if (/^zonegate serve/m.test(commands)) await this.ready();
    return printed;
  }

  async ready() {
    await expect.poll(() => this.#isReady(), { timeout: 30_000 }).toBe(true);
  }

  async json(command) {
    return JSON.parse(await this.sh(`${command} --json`));
  }

  /** Starts a sidecar, and exports a host token. */
  async serve() {
    await this.sh('zonegate serve');
    await this.sh('export ZONEGATE_TOKEN=$(zonegate token create --scope host)');
  }

  /** Ends whatever is still running. */
  async stop() {
    for (const group of this.#groups.filter(Boolean)) {
      try {
        process.kill(-group, 'SIGKILL');
      } catch (error) {
        if (error.code !== 'ESRCH') throw error;
      }
    }
    this.#groups.fill(undefined);
    await expect.poll(() => this.#isReady()).toBe(false);
  }

  #isReady() {
    return fetch(`${this.url}/readyz`).then(
      ({ ok }) => ok,
      () => false,
    );
  }

  async post(path, body) {
    const headers = { authorization: `Bearer ${this.env.ZONEGATE_TOKEN}` };
    const response = await fetch(this.url + path, { method: 'POST', headers, body: JSON.stringify(body) });
    expect(response.ok).toBe(true);
    return response.json();
  }

  check(tool, args, more) {
    return this.post('/v1/check', { session: 'main', tool, args, cwd: this.folder, ...more });
  }

  write(name, text, options) {
    const file = join(this.folder, name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, options);
    return name;
  }

  read(name) {
    return readFileSync(join(this.folder, name), 'utf8');
  }

  /** Puts a shell script on the PATH in a program's place. Gives a function that lists the arguments of each run. */
  standIn(name, script = '') {
    const log = join(this.#root, `${name}.log`);
    this.write(`../../bin/${name}`, `#!/bin/sh\necho "$*" >>${quoted(log)}\n${script}\n`, { mode: 0o755 });
    return () => (existsSync(log) ? readFileSync(log, 'utf8').trimEnd().split('\n') : []);
  }

  /** Puts a server on loopback in the place of `origin`. */
  async standInAt(origin, handler) {
    const server = createServer(handler).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    this.#replacements.set(origin, `http://127.0.0.1:${server.address().port}`);
  }
}
