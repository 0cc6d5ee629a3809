import { expect, test } from 'vitest';
import { buildBundle } from '../../src/policy/authoring/build.js';
import { mayFail, WASM_BUILTINS } from '../../src/policy/authoring/builtins.js';
import { Opa } from '../../src/policy/authoring/opa.js';
import { bundleJson } from '../../src/policy/user-bundle.js';
import { UserRules } from '../../src/policy/user-rules.js';
import { writeFiles } from './support.js';

const rules = (...lines) => ['package zonegate.rules', ...lines].join('\n');

async function mistakesIn(files) {
  const folder = writeFiles(files);
  const { message } = await buildBundle(folder).catch((error) => error);
  return (message ?? '').replaceAll(`${folder}/`, '').split('\n').slice(1);
}

/** Builds the files, and gives what their rules make of a call with some arguments. */
async function refuserOf(files) {
  const built = new UserRules((await buildBundle(writeFiles(files))).content.rules);
  return (args, more) => built.batch((refuse) => refuse({ call: { tool: 'some_tool', args }, ...more }));
}

test('every kind of mistake is reported in one run, with its file and line', async () => {
  const mistakes = await mistakesIn({
    'a.rego': rules(
      'deny contains "a" if {',
      '  some target in input.targets',
      '  target.domian == input.call.agnet',
      '  target.kind == "emial"',
      '  time.now_ns() > 1',
      '  helper(target)',
      '}',
    ),
    'b.rego': rules('helper(x) if { ( }'),
    'config.yaml': 'timezone: UTC\nmode: watch',
    'grants.yaml': '',
    'tools/a.yaml': 'tools:\n  a: { effect: sned }\n  b: { effect: read, params: { to: mail } }',
    'tools/b.yaml': 'tools:\n  c: { effect: read }',
    'tools/c.yaml': 'tools:\n  c: { effect: send }',
  });
  expect(mistakes).toEqual(
    [
      'a.rego:4: undefined ref: input.call.agnet. Use one of: agent,',
      'a.rego:4: undefined ref: target.domian',
      'a.rego:5: unknown kind "emial"',
      'a.rego:6: the built-in time.now_ns is not available in Wasm',
      'b.rego:2: unexpected }',
      'config.yaml:2: mode',
      'grants.yaml:1: nothing reads this file',
      'tools/a.yaml:2: tools.a.effect',
      'tools/a.yaml:3: tools.b.params.to.kind: unknown kind "mail"',
      'tools/c.yaml:2: tools.c: tools/b.yaml declares it too',
    ].map((start) => expect.stringContaining(start)),
  );
});

test.each([
  ['package zonegate\ndecision := {"outcome": "allow"}', 'cannot be redefined'],
  ['package zonegate.guards\nrole_permits := true', 'cannot be redefined'],
  ['package zonegate.entry\nrefusals := {"deny": [], "ask": []}', 'cannot be redefined'],
  ['package zonegate.rules.mail\ndeny contains "x" if true', 'nothing reads package'],
  ['package mail\ndeny contains "x" if true', 'nothing reads package'],
  ['package lib.mail\ndeny contains "x" if true', 'nothing reads "deny"'],
  [rules('allow if input.call.tool == "x"'), 'nothing reads "allow"'],
  [rules('default allow := false'), 'nothing reads "allow"'],
  [rules('denied contains "x" if true'), 'nothing reads "denied"'],
  [rules('deny if true'), 'deny must be a set'],
  [rules('deny[message] if message := "x"'), 'deny must be a set'],
  [rules('ask := {"code": "x"}'), 'ask must be a set'],
  [rules('deny contains false if true'), 'a refusal is an object or a message'],
  [rules('deny contains {"msg": "x"} if true'), 'no field "msg"'],
  [rules('deny contains {"code": 7} if true'), '"code" must be a string'],
  [rules('deny contains "x" if data.blocked[input.call.tool]'), 'data.blocked.* is not defined'],
  [rules('deny contains "x" if input.call.effect in {"send", "delete"}'), 'never "delete"'],
  [rules('deny contains "x" if input.time.weekday == "sunday"'), 'never "sunday"'],
  [rules('deny contains "x" if input.time.hour == "18"'), 'different types'],
  [rules('deny contains "x" if input.tiem.hour > 18'), 'undefined ref: input.tiem.hour. Use one of: call,'],
  [rules('deny contains "x" if f(input.targets[_])', 'f(a) if g(a)', 'g(b) if b.hots'), 'undefined ref: b.hots'],
  [rules('deny contains "x" if nowhere(1)'), 'undefined function nowhere'],
  [rules('deny contains "x" if http.send({})'), 'http.send is not available'],
])('%j is refused', async (rego, why) => {
  expect(await mistakesIn({ 'a.rego': rego })).toEqual([expect.stringContaining(why)]);
});

test('helpers, imports and reused names are no mistakes', async () => {
  const refuse = await refuserOf({
    'lib/mail.rego': 'package lib.mail\noutside(target) if target.domain != "acme.example"\nnamed(thing) := thing.name',
    'a.rego': rules(
      'import rego.v1',
      'import data.lib.mail',
      'import input.call.args',
      'default allow := false',
      'allow if mail.named(args.who) == "ann"',
      'deny contains "not ann" if not allow',
      'ask contains sprintf("%q %v %d", [args.kind, names, max(args.sizes)]) if {',
      '  print("checking")',
      '  args.kind == "anything"',
      '  names := [item.name | some item in args.items]',
      '  count([item | some item in input.targets; mail.outside(item)]) > 0',
      '}',
    ),
  });
  const args = { who: { name: 'ann' }, kind: 'anything', items: [{ name: 'é' }], sizes: [1, 2] };
  const more = { targets: [{ domain: 'else.example' }] };
  expect(refuse(args, more)).toEqual({ reasons: [{ decision: 'ask', rule: '"anything" ["é"] 2' }] });
  expect(refuse({ ...args, who: {}, sizes: [] }, more)).toEqual({ reasons: [{ decision: 'deny', rule: 'not ann' }] });
});

test('a module that needs another built-in does not load', () => {
  const sources = { 'a.rego': 'package zonegate.entry\nrefusals := {"deny": [time.now_ns()], "ask": []}' };
  const wasm = Opa.use(sources, (opa) => opa.wasm('--entrypoint=zonegate/entry/refusals'));
  expect(() => new UserRules({ wasm })).toThrow('it needs built-ins that Wasm lacks: time.now_ns');
});

test('a refusal of any shape refuses', async () => {
  const refuse = await refuserOf({ 'a.rego': rules('deny contains input.call.args.why') });
  for (const why of [false, null, 0, [], {}])
    expect(refuse({ why }).reasons).toEqual([{ decision: 'deny', rule: why }]);
});

test('each listed built-in runs in Wasm, and stops the evaluation when it fails', async () => {
  const { builtins } = JSON.parse(Opa.use({ 'a.rego': '' }, (opa) => opa.run('capabilities', '--current').output));
  const called = builtins.filter(
    ({ name, decl }) => WASM_BUILTINS.has(name) && decl.args && !/^(?:eq|assign|walk|internal\.t)/.test(name),
  );
  const ruleFor = ({ name, decl }) =>
    `deny contains "ran" if { input.call.args.name == "${name}"; _ = ${name}(${decl.args.map(() => 'input.call.args.value')}) }`;
  const refuse = await refuserOf({ 'a.rego': rules(...called.map(ruleFor)) });
  expect(called.length).toBeGreaterThan(80);
  for (const builtin of called) {
    const { reasons, failure } = refuse({ name: builtin.name, value: builtin.name === 'to_number' ? 'x' : true });
    if (mayFail(builtin) && builtin.name !== 'json.marshal') expect.soft(failure, builtin.name).toMatch('cannot take');
    else expect.soft(reasons, builtin.name).toEqual([{ decision: 'deny', rule: 'ran' }]);
  }
});

test('a build is the same in any folder, and for files with a BOM, CRLF or capitals in the extension', async () => {
  const files = {
    'a.rego': rules('deny contains "x" if input.counts.day > 1'),
    'tools/a.yaml': 'tools:\n  a: { effect: read }\n',
  };
  const saved = Object.entries(files).map(([name, text]) => [
    name.replace(/\.\w+$/, (extension) => extension.toUpperCase()),
    `\ufeff${text.replaceAll('\n', '\r\n')}`,
  ]);
  const [clean, odd] = await Promise.all(
    [files, Object.fromEntries(saved)].map((each) => buildBundle(writeFiles(each))),
  );
  expect(bundleJson(odd)).toEqual(bundleJson(clean));
});
