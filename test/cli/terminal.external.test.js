import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { quoted } from '../../src/util/quote.js';
import { cliIn, MAIN } from '../support/cli.js';

/** Runs a command at a terminal made by `script`, and types each answer once its prompt has appeared. */
async function atTerminal(cli, args, ...dialogue) {
  const command = `stty cols 200; exec ${[process.execPath, MAIN, ...args].map(quoted).join(' ')}`;
  const child = spawn('script', ['-qec', command, '/dev/null'], { env: { ...cli.env, ZONEGATE_PASSPHRASE: '' } });
  onTestFinished(() => child.kill('SIGKILL'));
  const closed = once(child, 'close');
  let screen = '';
  child.stdout.on('data', (chunk) => {
    screen += chunk;
  });
  for (const [prompt, typed] of dialogue) {
    await expect.poll(() => screen, { timeout: 30_000 }).toMatch(prompt);
    child.stdin.write(typed);
  }
  const [status] = await closed;
  return { status, screen };
}

const GRANT = ['grant', '--tool', 'ping'];
const choose = (passphrase) => [
  ['Choose a passphrase', `${passphrase}\r`],
  ['Once more', `${passphrase}\r`],
];

test('a passphrase is chosen unseen, asked for again after a slip, and can be cancelled', async () => {
  const cli = cliIn();
  expect(await atTerminal(cli, GRANT, ...choose('sesame'))).toEqual({
    status: 0,
    screen: expect.not.stringContaining('sesame'),
  });
  const slip = await atTerminal(cli, GRANT, ['Passphrase', 'sesamy\r'], [/is wrong.*Passphrase/s, 'sesame\r']);
  expect(slip.status).toBe(0);
  expect(await atTerminal(cli, GRANT, ['Passphrase', '\x03'])).toEqual({
    status: 1,
    screen: expect.stringContaining('zonegate: Cancelled'),
  });
  expect(JSON.parse(await cli.output('grant', 'list', '--json'))).toHaveLength(2);
});

test('a recovered key signs', async () => {
  const cli = cliIn();
  await cli.output(...GRANT);
  expect((await atTerminal(cli, ['key', 'recover'], ['Go on?', 'y\r'], ...choose('new'))).status).toBe(0);
  expect((await cli.run(GRANT, { env: { ZONEGATE_PASSPHRASE: 'new' } })).status).toBe(0);
});
