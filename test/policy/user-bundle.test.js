import { expect, test } from 'vitest';
import { differences } from '../../src/policy/authoring/diff.js';
import { defaultBundle } from '../../src/policy/bundle.js';
import { bundleFromText, bundleJson, EMPTY_BUNDLE, layOver } from '../../src/policy/user-bundle.js';
import { bundleOf, FROZEN } from './support.js';

const base = defaultBundle();

test('indentation and line ends leave the digest as it is', () => {
  const saved = JSON.stringify(bundleJson(FROZEN), null, 4).replaceAll('\n', '\r\n');
  expect(bundleFromText(saved).digest).toBe(FROZEN.digest);
});

test("the user's settings change only what they name", () => {
  const { config } = layOver(base, FROZEN);
  expect(config).toEqual({
    ...base.config,
    timezone: 'Europe/Berlin',
    roles: { ...base.config.roles, clerk: { effects: ['read'] } },
    instruction_files: [...base.config.instruction_files, 'RULES.md'],
    guard_programs: base.config.guard_programs.filter((name) => name !== 'claude'),
  });
  const { roles } = layOver(base, bundleOf({ config: { roles: { executor: { writes: false }, idle: {} } } })).config;
  expect([roles.executor, roles.idle]).toEqual([{ ...base.config.roles.executor, writes: false }, { effects: [] }]);
});

test('a diff names each part, and compares a replaced declaration with the shipped one', () => {
  const next = bundleOf({ tools: { send_email: { effect: 'write' } } });
  expect(differences(base, FROZEN, next).map(({ change, part }) => `${change} ${part}`)).toEqual([
    'changed config.yaml',
    'removed programs.workchat',
    'removed rules.rego',
    'changed tools.send_email',
    'removed tools.send_invoice',
  ]);
  expect(differences(base, EMPTY_BUNDLE, next)[0].patch).toMatch(/-effect: send\n[\s\S]*\+effect: write/);
  expect(differences(base, FROZEN, FROZEN)).toEqual([]);
});

test('a diff shows other Wasm behind the same sources', () => {
  const { rules } = FROZEN.content;
  const found = differences(base, bundleOf({ rules }), bundleOf({ rules: { ...rules, wasm: 'AAAA' } }));
  expect(found).toMatchObject([{ part: 'the compiled rules', change: 'changed' }]);
  const probing = bundleOf({ rules: { ...rules, arguments: { read: [], rules: [] } } });
  expect(differences(base, bundleOf({ rules }), probing)).toMatchObject([{ part: 'the compiled rules' }]);
});
