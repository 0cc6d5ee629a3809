import { expect, test } from 'vitest';
import { termsSchema } from '../src/grants/claims.js';
import { declarationsSchema } from '../src/tools/declarations.js';
import { parseYaml } from '../src/yaml.js';

test('keys and keywords may be in any letter case, while names and values keep theirs', () => {
  const written = 'Tools:\n  SendMail: { Effect: Send, PARAMS: { To: Email } }';
  expect(parseYaml(declarationsSchema, written, 'a.yaml').tools).toEqual({
    SendMail: { effect: 'send', params: { To: { kind: 'email' } } },
  });
  expect(parseYaml(termsSchema, 'tools: [Read]\nAllow: [{ kind: PATH, Match: /W/**, from: [Any] }]', 'a.yaml')).toEqual(
    {
      tools: ['Read'],
      allow: [{ kind: 'path', match: '/W/**', from: ['any'] }],
    },
  );
});

test.each([
  ['tools: [a]\nuses: 1\nUses: 9', /a\.yaml:3: .*"Uses"/],
  ['tools: [a]\nallow:\n  - { kind: Mail, match: x }', /a\.yaml:3: .*"Mail"/],
])('%j is still refused as it was written', (written, message) => {
  expect(() => parseYaml(termsSchema, written, 'a.yaml')).toThrow(message);
});
