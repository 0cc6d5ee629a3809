import { expect, test } from 'vitest';
import { readScenarioFile } from '../../src/cli/scenarios/file.js';
import { termsSchema } from '../../src/schema/grant.js';
import { declarationsSchema } from '../../src/targets/tools/declarations.js';
import { parseYaml } from '../../src/util/yaml.js';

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

const matchOf = (written) =>
  parseYaml(termsSchema, `tools: [a]\nallow:\n  - kind: id:x\n    ${written}`, 'a.yaml').allow[0].match;
const stepOf = (written) =>
  readScenarioFile(`scenarios: [{ name: a, steps: [${written}] }]`, 'a').scenarios[0].steps[0];
const NUMBER_LIKE = ['0012345', '+14155550100', '0x1F', '0o17', '12e3', '9007199254740993', '-0', '.inf'];

test.each([...NUMBER_LIKE, '12.0', '1.50', '7', 'True', '~'])('match: %s is what was written', (written) => {
  expect([matchOf(`match: ${written}`), matchOf(`Match: ${written}`)]).toEqual([written, written]);
});

test.each(NUMBER_LIKE)('%s is text as a name, a default, a key and an argument', (written) => {
  const terms = parseYaml(termsSchema, `{"tools": [${written}], "session": ${written}}`, 'a.json');
  expect(terms).toMatchObject({ tools: [written], session: written });
  const declared = `tools: { ${written}: { effect: read, params: { a: { kind: id:x, default: ${written} } } } }`;
  expect(parseYaml(declarationsSchema, declared, 'a.yaml').tools[written].params.a.default).toBe(written);
  expect(stepOf(`{ call: a, args: { to: ${written} } }`).args.to).toBe(written);
});

test('digits are text or a number, as their field needs', () => {
  const terms = parseYaml(termsSchema, 'tools: [7]\nsession: 1.10\nuses: 03', 'a.yaml');
  expect(terms).toMatchObject({ tools: ['7'], session: '1.10', uses: 3 });
  expect(stepOf('{ recall: 1.50, includes: [2.50, 3] }')).toMatchObject({ recall: '1.50', includes: ['2.50', '3'] });
  expect(stepOf('{ call: a, args: { amount: 99.50, match: true } }').args).toEqual({ amount: 99.5, match: true });
});

test.each(['“*@a.example”', '‘*@a.example’', '„*@a.example“', '«*@a.example»'])('%s reads as quoted', (written) => {
  expect(matchOf(`“match”: ${written}`)).toBe('*@a.example');
});

test('other typographic quotes are part of the text', () => {
  expect(['“a” or “b”', '"“a”"'].map((text) => stepOf(`{ user: ${text} }`).user)).toEqual(['“a” or “b”', '“a”']);
});

test('the start of a value is not dropped as a tag', () => {
  expect(() => matchOf('match: !room 7')).toThrow(/a\.yaml:4: .*!room/);
});
