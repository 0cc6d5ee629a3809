import { expect, test } from 'vitest';
import { canonicalRules, compileRule } from '../../src/grants/rules.js';
import { NO_SYMLINKS } from '../../src/targets/kinds/path.js';
import { cliIn } from '../support/cli.js';

const canonical = (rule) => canonicalRules([rule], { ...NO_SYMLINKS, cwd: '/w' })[0];

test.each([
  { kind: 'email', match: '“*@acme.example”' },
  { kind: 'email', match: '*@“acme”.example' },
  { kind: 'channel', match: '“team' },
  { kind: 'url', match: 'https://d.example/**’' },
  { kind: 'path', match: '“/w/**”' },
  { kind: 'id:iban', match: 'DE00”' },
  { kind: 'command', match: 'git “status” -s' },
  { kind: 'command', match: 'git', within: '“/w”' },
  { kind: 'email', match: '*', params: ['‘to’'] },
])('%j is refused for its quotes, and still loads if it was stored', (rule) => {
  expect(() => canonical(rule)).toThrow(/allow\[0\].*typographic quote/);
  if (rule.kind !== 'path') expect(compileRule(rule).rule.kind).toBe(rule.kind);
});

test.each([
  { kind: 'path', match: '/w/Ann’s files/**' },
  { kind: 'path', match: '/w/On “Hamlet”' },
  { kind: 'id:company', match: 'ООО «Ромашка»' },
])('the quotes of %j are its own', (rule) => {
  expect(canonical(rule).match).toBe(rule.match);
});

test.each(['--tool', '--session', '--agent'])('%s takes no name in typographic quotes', async (flag) => {
  const { stderr } = await cliIn().run(['grant', '--tool', 'a', flag, '“b”', '--print']);
  expect(stderr).toContain('The name "“b”" could never match');
});
