import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import express from 'express';
import { expect, onTestFinished, test } from 'vitest';
import { cliIn } from '../support/cli.js';
import { writeFiles } from './support.js';

const OPA = process.env.ZONEGATE_OPA ?? 'opa';
const LONG_NAME = `p/${'règles '.repeat(20)}.rego`;
const POLICY = {
  [LONG_NAME]:
    'package zonegate.rules\n\ndeny contains {"code": "cap"} if data.lib.money.large(input.call.args.amount)',
  'p/money.rego': 'package lib.money\n\nlarge(amount) if amount > 100',
  'p/config.yaml': 'timezone: Asia/Tokyo',
  'call.json': JSON.stringify({ call: { tool: 'pay', args: { amount: 500 } } }),
};

test('opa inspects and evaluates a built bundle, which is the same each time', async () => {
  const cli = cliIn(writeFiles(POLICY), { ZONEGATE_OPA: OPA });
  const opa = (...args) => JSON.parse(execFileSync(OPA, args, { cwd: cli.folder }));
  for (const out of ['a.tar.gz', 'b.tar.gz', 'a.json']) await cli.output('policy', 'build', 'p', '--out', out);
  const read = (name) => readFileSync(join(cli.folder, name));
  expect(read('a.tar.gz').equals(read('b.tar.gz'))).toBe(true);

  const { manifest, namespaces } = opa('inspect', '--format=json', 'a.tar.gz');
  expect(manifest).toMatchObject({ revision: JSON.parse(read('a.json')).digest, roots: ['zonegate', 'lib'] });
  expect(Object.keys(namespaces)).toEqual(['data.lib.money', 'data.zonegate', 'data.zonegate.rules']);
  const query = '[data.zonegate.rules.deny, data.zonegate.config.timezone]';
  expect(opa('eval', '-f', 'raw', '-b', 'a.tar.gz', '-i', 'call.json', query)).toEqual([
    [{ code: 'cap' }],
    'Asia/Tokyo',
  ]);
});

test('one file server feeds a signed bundle to a sidecar and to OPA', async () => {
  const cli = cliIn(writeFiles({ ...POLICY, 'public/index.html': '' }), { ZONEGATE_OPA: OPA });
  await cli.output('policy', 'sign', 'p', '--out', 'public/bundle.tar.gz');
  const server = createServer(express().use(express.static(join(cli.folder, 'public'))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;

  await cli.serve('--policy-url', `${origin}/bundle.tar.gz`);
  await expect.poll(() => cli.output('policy', 'status'), { timeout: 30_000 }).toMatch(/^version +1\n/);

  const settings = [
    `services.files.url=${origin}`,
    'bundles.mine.service=files',
    'bundles.mine.resource=bundle.tar.gz',
  ];
  const args = ['run', '--server', '--addr=127.0.0.1:0', '--skip-version-check', `--set=${settings}`];
  const opa = spawn(OPA, args, { cwd: cli.folder });
  onTestFinished(() => opa.kill('SIGKILL'));
  let outcome;
  for await (outcome of createInterface(opa.stderr)) if (/activated|"level":"error"/.test(outcome)) break;
  expect(outcome).toContain('Bundle loaded and activated successfully');
});
