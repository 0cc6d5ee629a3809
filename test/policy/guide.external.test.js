import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import supertest from 'supertest';
import { expect, test } from 'vitest';
import { inputSchema } from '../../src/schema/policy-input.js';
import { cliIn } from '../support/cli.js';
import { writeFiles } from './support.js';

const guide = readFileSync(new URL('../../docs/policy.md', import.meta.url), 'utf8');
const recipes = fileURLToPath(new URL('../../policies/recipes', import.meta.url));
const blocksOf = (language) =>
  [...guide.matchAll(new RegExp(`\`\`\`${language}\n([^\`]+)`, 'g'))].map(([, block]) => block);
const cliWithOpa = (folder) => cliIn(folder, { ZONEGATE_OPA: process.env.ZONEGATE_OPA ?? 'opa' });

test("the guide's commands lead from nothing to a live rate limit, and back", async () => {
  const cli = cliWithOpa();
  const token = await cli.output('token', 'create', '--scope', 'host');
  const host = supertest.agent((await cli.serve()).url).auth(token, { type: 'bearer' });
  await cli.output('grant', '--tool', 'send_email', '--email', 'ann@acme.example');
  const mail = async () => {
    const call = { session: 'main', tool: 'send_email', args: { to: 'ann@acme.example' } };
    return (await host.post('/v1/check').send(call).expect(200)).body;
  };
  const follow = async (block) => {
    for (const line of block.trim().split('\n')) await cli.output(...line.split(' ').slice(1));
  };

  const [start, ship, undo] = blocksOf('sh');
  await follow(start + ship);
  for (let sent = 0; sent < 20; sent++) expect((await mail()).allow).toBe(true);
  expect(await mail()).toMatchObject({ allow: false, reasons: [{ code: 'mail_rate' }] });
  await follow(undo);
  expect((await mail()).allow).toBe(true);
});

test.each(readdirSync(recipes))('the recipe %s passes its scenarios, and stands in the guide', async (name) => {
  const folder = join(recipes, name);
  const { scenarios } = JSON.parse(await cliWithOpa().output('policy', 'test', folder, '--json'));
  expect(scenarios).toMatchObject({ failures: [], attacks: { total: 1 } });
  const rego = readdirSync(folder).find((file) => file.endsWith('.rego'));
  expect(guide).toContain(readFileSync(join(folder, rego), 'utf8'));
});

test("the guide's settings build", async () => {
  const cli = cliWithOpa(writeFiles({ 'p/config.yaml': blocksOf('yaml')[0] }));
  expect(await cli.output('policy', 'diff', 'p')).toContain('+timezone: Europe/Berlin');
});

test('the guide names every field of a call and of a target', () => {
  const { call, targets } = inputSchema.shape;
  const fields = [...Object.keys(call.shape).map((name) => `call.${name}`), ...Object.keys(targets.element.shape)];
  expect(fields.filter((name) => !guide.includes(`\`${name}\``))).toEqual([]);
});

test('a rule that no longer does what its tests say fails both kinds of test', async () => {
  const cli = cliWithOpa();
  await cli.output('policy', 'init', 'p');
  const rego = readFileSync(join(cli.folder, 'p/mail.rego'), 'utf8');
  writeFiles({ 'p/mail.rego': rego.replace('hour >= 18', 'hour >= 24') }, cli.folder);
  const { status, stdout } = await cli.run(['policy', 'test', 'p']);
  expect(status).toBe(1);
  expect(stdout).toMatch(/FAIL p\/mail_test.rego:\d+: test_outside_mail_waits_at_night/);
  expect(stdout).toContain('FAIL p/scenarios/mail.yaml: "outside mail waits at night", step 3');
});
