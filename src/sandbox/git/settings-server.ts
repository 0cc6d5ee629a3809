import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants, fstatSync, ftruncateSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { z } from 'zod';
import { messageOf } from '../../util/errors.js';
import { inFolder } from '../linux/descriptors.js';
import { findProgram } from '../programs.js';
import { type Change, isFree, parseSettings } from './free-settings.js';
import { settingsSocketIn } from './stand-in.js';

const LARGEST_REQUEST = 64 * 1024;
const requestSchema = z.object({
  config: z.string().regex(/\/\.git\/(?:modules\/.+\/)?config$/),
  changes: z.array(z.tuple([z.string(), z.array(z.string()).max(20)])).max(100),
});

/**
 * Makes the changes to a repository's settings that a confined command may make, but cannot, since the file is
 * read-only for it. Any command can write to the socket, so nothing that it says is trusted.
 *
 * @param mayChange Whether the session may write to the repository of this file.
 */
export async function serveSettings(settings: string, mayChange: (config: string) => boolean): Promise<void> {
  const draft = join(dirname(settings), 'git-config');
  let queue: Promise<unknown> = Promise.resolve();
  const answer = async (request: string): Promise<string> => {
    const { config, changes } = requestSchema.parse(JSON.parse(request));
    if (!mayChange(config)) throw new Error(`${config} is not in a granted folder`);
    await change(config, changes, draft);
    return '';
  };
  const serve = (client: Socket): void => {
    let request = '';
    client.setEncoding('utf8').on('error', () => {});
    client.on('data', (chunk) => {
      request += chunk;
      if (request.length > LARGEST_REQUEST) client.destroy();
    });
    client.on('end', () => {
      queue = queue.then(async () => client.end(await answer(request).catch(messageOf)));
    });
  };
  rmSync(settingsSocketIn(settings), { force: true });
  await once(createServer({ allowHalfOpen: true }, serve).listen(settingsSocketIn(settings)), 'listening');
}

/** Git works on a draft, away from the repository. The file keeps its inode, and so the mounts on it. */
async function change(config: string, changes: Change[], draft: string): Promise<void> {
  const flags = constants.O_RDWR | constants.O_NOFOLLOW | constants.O_NONBLOCK;
  const file = inFolder(dirname(config), (folder) => openSync(join(folder, 'config'), flags));
  const content = (): Buffer => readFileSync(`/proc/self/fd/${file}`);
  const git = (...args: string[]): Promise<{ stdout: string }> =>
    promisify(execFile)(findProgram('git') ?? 'git', ['config', '--file', draft, ...args], { cwd: '/', env: {} });
  try {
    if (!fstatSync(file).isFile()) throw new Error(`${config} is not a file`);
    const before = content();
    writeFileSync(draft, before);
    const settings = parseSettings((await git('--list', '-z')).stdout);
    for (const [key, values] of changes) {
      if (!isFree([key, values], settings)) throw new Error(`No confined command may change ${key}`);
      if (settings.has(key)) await git('--unset-all', '--', key);
      for (const value of values) await git('--add', '--', key, value);
    }
    if (!content().equals(before) || fstatSync(file).nlink === 0) throw new Error(`${config} has just changed`);
    const after = readFileSync(draft);
    writeFileSync(file, Buffer.concat([after, Buffer.alloc(Math.max(0, before.length - after.length), '\n')]));
    ftruncateSync(file, after.length);
  } finally {
    closeSync(file);
    rmSync(draft, { force: true });
  }
}
