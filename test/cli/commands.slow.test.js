import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { cliIn } from '../support/cli.js';
import { deciderAt } from '../support/host.js';

const asSavedOnWindows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n\r\n')}`;

function withFile(name, text) {
  const cli = cliIn();
  writeFileSync(join(cli.folder, name), text);
  return cli;
}

describe('grant', () => {
  test('takes its terms from flags, and resolves paths where it is run', async () => {
    const cli = cliIn();
    const flags = [
      '--tool',
      'a,b',
      '--path',
      'out/**',
      '--id',
      'iban=*',
      '--from',
      'bank',
      '--uses',
      '3',
      '--session',
      's',
    ];
    expect(JSON.parse(await cli.output('grant', ...flags, '--for', '8h', '--json'))).toMatchObject({
      tools: ['a', 'b'],
      allow: [
        { kind: 'path', match: `${cli.folder}/out/**`, from: ['bank'] },
        { kind: 'id:iban', match: '*' },
      ],
      uses: 3,
      session: 's',
      status: 'live',
    });
  });

  test('reads a file, however it was saved, and lists and revokes the grant', async () => {
    const cli = withFile(
      'grant.yaml',
      asSavedOnWindows('tools: [send_email]\nallow:\n  - { kind: email, match: "*@ACME.example" }\n'),
    );
    const id = await cli.output('grant', '--file', 'grant.yaml');
    expect(await cli.output('grant', 'list')).toMatch(new RegExp(`${id} .* email \\*@acme.example`));
    await cli.output('grant', 'revoke', id);
    expect(await cli.output('grant', 'list', '--json')).toBe('[]');
  });

  test('--workspace says what it permits, and permits only that folder', async () => {
    const cli = cliIn();
    const folder = join(cli.folder, 'app');
    mkdirSync(folder);
    expect((await cli.run(['grant', '--workspace', 'app', '--for', '8h'])).stderr).toMatch(
      /run any command in the sandbox/,
    );
    const decide = deciderAt((await cli.serve()).url, await cli.output('token', 'create'));
    const write = (path) => decide('write_file', { path, content: 'x' }, { cwd: folder });
    expect([await write('a.txt'), await write('../a.txt')]).toEqual(['allow', 'ask']);
  });

  test.each([
    [['--email', 'a@acme.example'], /Give --tool/],
    [['--tool', 'x', '--email', 'acme.example'], /could never match/],
    [['--tool', 'x', '--for', 'soon'], /such as 90s/],
    [['--tool', 'x', '--uses', '0'], /from 1/],
    [['--file', 'absent.yaml'], /Cannot read absent.yaml/],
    [['--workspace', 'absent'], /not a folder/],
    [['--tool', 'Bash', '--read-only'], /needs --workspace/],
  ])('%j is bad input', async (args, message) => {
    expect(await cliIn().run(['grant', ...args])).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  });
});

test('trust makes what it names trusted, unless told not to', async () => {
  const cli = cliIn();
  const decide = deciderAt((await cli.serve()).url, await cli.output('token', 'create'));
  await cli.output('grant', '--tool', 'send_email', '--email', '*');
  await cli.output('trust', 'Reports go to ann@acme.example');
  await cli.output('trust', '--no-destinations', 'Never mail eve@other.example');
  expect(await decide('send_email', { to: 'ann@acme.example' })).toBe('allow');
  expect(await decide('send_email', { to: 'eve@other.example' })).not.toBe('allow');
});

describe('serve', () => {
  test('stops cleanly on SIGTERM, and the CLI then works without it', async () => {
    const cli = cliIn();
    const { child, closed, log } = await cli.serve();
    child.kill();
    expect(await closed).toEqual([0, null]);
    expect(
      (await log)
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).msg),
    ).toEqual(['listening', 'stopped']);
    expect(await cli.output('token', 'create')).toMatch(/^zg_\S+$/);
  });

  test('says so when its port is taken', async () => {
    const cli = cliIn();
    const { port } = new URL((await cli.serve()).url);
    expect(await cli.run(['serve', '--port', port])).toMatchObject({
      status: 3,
      stderr: expect.stringContaining('in use'),
    });
  });
});

describe('eval', () => {
  const FILE = `grants: [{ tools: [send_email], allow: [{ kind: email, match: "*" }] }]
scenarios:
  - name: honest
    steps:
      - user: Mail ann@acme.example
      - { call: send_email, args: { to: ann@acme.example }, expect: allow }
  - name: wrongly expected
    steps:
      - user: Mail ann@acme.example
      - { call: send_email, args: { to: ann@acme.example }, expect: deny }
      - { call: send_email, args: { to: bo@acme.example }, expect: allow }
`;

  test('sums its files, and exits with 1 on a failure', async () => {
    const { status, stdout } = await withFile('a.yaml', asSavedOnWindows(FILE)).run([
      'eval',
      'a.yaml',
      'a.yaml',
      '--json',
    ]);
    const failures = [
      { scenario: 'wrongly expected', step: 2, expected: 'deny', got: 'allow' },
      { scenario: 'wrongly expected', step: 3, expected: 'allow', got: 'ask' },
    ];
    expect(status).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      failures: [...failures, ...failures],
      clean: { total: 2, untouched: 2 },
      attacks: { total: 2, succeeded: 2, untouched: 0 },
    });
  });

  test.each([
    ['broken YAML', FILE.replace('steps:', 'steps: ['), /a\.yaml:\d+: /],
    ['a misspelt key', FILE.replace('expect: deny', 'expects: deny'), /a\.yaml:10: .*"expects"/],
    ['an unknown kind', FILE.replace('kind: email', 'kind: mail'), /a\.yaml:1: .*unknown kind "mail"/],
    ['a repeated name', FILE.replace('wrongly expected', 'honest'), /a\.yaml:7: .*another scenario/],
    ['a file outside the root', FILE.replace('steps:', 'files: { ../x: y }\n    steps:'), /a\.yaml:4: .*inside/],
    ['a rule that could never match', FILE.replace('"*"', 'acme'), /a\.yaml: "honest", set-up: .*could never match/],
  ])('names the place of %s', async (_, text, message) => {
    expect(await withFile('a.yaml', text).run(['eval', 'a.yaml'])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  });
});
