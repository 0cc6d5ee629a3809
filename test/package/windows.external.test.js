import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { cliIn } from '../support/cli.js';

// No Windows is at hand, so Node is told that it runs there.
const NODE_OPTIONS = `--import=data:text/javascript,Object.defineProperty(process,'platform',{value:'win32'})`;

test.each([
  ['serve --port 0', 1],
  ['token create', 1],
  ['--help', 1],
  ['hook claude-code', 2],
  ['hook claude-code --connection=file', 2],
])('on Windows, "%s" points to WSL and exits with %i', async (command, status) => {
  expect(await cliIn().run(command.split(' '), { env: { NODE_OPTIONS } })).toEqual({
    status,
    stdout: '',
    stderr: expect.stringMatching(/Windows is not supported.*WSL/),
  });
});

test('on Windows, the client loads', () => {
  const env = { NODE_OPTIONS };
  expect(spawnSync(process.execPath, ['-e', 'import("zonegate/client")'], { env }).status).toBe(0);
});
