import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { buildBase } from '../../src/policy/authoring/base.js';
import { baseInputSchema, jsonSchemaOf } from '../../src/schema/policy-input.js';
import { scratchFolder } from '../support/scratch.js';

const cwd = fileURLToPath(new URL('../../policies', import.meta.url));
const opa = process.env.ZONEGATE_OPA ?? 'opa';

function expectToPass(program, ...args) {
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, encoding: 'utf8' });
  expect(status, error?.message ?? stdout + stderr).toBe(0);
}

test('the Rego tests pass', () => expectToPass(opa, 'test', '--fail-on-empty', 'zonegate'));

test('the Rego is formatted', () => expectToPass(opa, 'fmt', '--fail', '--diff', '.'));

test('the Rego passes the linter', () => expectToPass('regal', 'lint', '--format=compact', 'zonegate'));

test('the Rego passes the strict checks', () => expectToPass(opa, 'check', '--strict', 'zonegate'));

test('the rules for calls read only fields that their input has', () => {
  const schema = join(scratchFolder(), 'input.json');
  writeFileSync(schema, jsonSchemaOf(baseInputSchema));
  expectToPass(
    opa,
    'check',
    `--schema=${schema}`,
    '--ignore=*_test.rego',
    '--ignore=memory*',
    '--ignore=review.rego',
    'zonegate',
  );
});

test('bundles/ is what policies/ builds', () => {
  const built = Object.entries(buildBase());
  const stale = built.filter(([name, text]) => text !== readFileSync(join(cwd, '../bundles', name), 'utf8'));
  expect(built).toHaveLength(2);
  expect(
    stale.map(([name]) => name),
    'Run "npm run bundle", with OPA 1.17.0',
  ).toEqual([]);
});
