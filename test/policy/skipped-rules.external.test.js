import { beforeAll, describe, expect, test, vi } from 'vitest';
import { Mistakes } from '../../src/policy/authoring/mistakes.js';
import { Replay } from '../../src/policy/authoring/replay.js';
import { compileRules } from '../../src/policy/authoring/rules.js';
import { UserRules } from '../../src/policy/user-rules.js';
import { RegoModule } from '../../src/policy/wasm.js';
import { listAuditRecords } from '../../src/review/search.js';
import { Agents } from '../../src/util/agents.js';
import { startSidecar } from '../support/sidecar.js';
import { bundleOf, push } from './support.js';

const LIB = 'package lib.money\nover(value, limit) if value > limit\nfield(name) := input.call.args[name]';
const HELPERS = `
args := input.call.args
caps := {"eur": 100}
rows := [{"cur": "eur", "max": 100}]
pairs := {"gold": {"eur": 100}}
most := 100
cur_of := {"a1": "eur", "a2": "btc", "a3": "eur"}
tiers := {"gold": {"most": 9, "to": {"ann"}}, "plain": {"most": 1, "to": set()}}
default page := 1
page := args.page
small if args.a <= 100
fine if not big
big if args.a > 100
has_b if args.b
has_a if args.a`;
const TABLE_HELPERS = `
args := input.call.args
caps := {"eur": 100}
names := {"eur": "euro"}
frozen := {"rub": "sanctions"}
pairs := {"gold": {"eur": 100}, "plain": {"usd": 5}}
rows := [{"cur": "eur", "max": 100}, {"cur": "usd", "max": 120}]
built := {row.cur: row.max | some row in rows}
groups := [{"curs": {"eur", "usd"}, "max": 100}]
by_agent := {"bob": 100}
cur_of := {"a1": "eur", "a2": "btc", "a3": "eur"}
owner_of := {"k1": "a1", "k2": "a2"}
accounts := [{"id": "a1", "cur": "eur"}, {"id": "a2", "cur": "btc"}]
ports := {22: "ssh"}
by_case("eur") := 100
by_case("usd") := 120
by_else(cur) := 100 if cur == "eur"
else := 120 if cur == "usd"
or_else(cur) := 100 if cur == "eur"
else := 50
by_rule := 100 if {
  args.c == "eur"
}
by_rule := 120 if {
  args.c == "usd"
}
over(item) if item.a > caps[item.c]`;

function compiled(...lines) {
  const mistakes = new Mistakes('.');
  const head = 'package zonegate.rules\nimport data.lib.money\nimport input.call as made';
  const rules = compileRules({ 'my rules/a.rego': [head, ...lines].join('\n'), 'lib.rego': LIB }, mistakes);
  mistakes.throwIfAny();
  return rules;
}

function refuserOf(rules, tools = {}) {
  const built = new UserRules(bundleOf({ rules }).content.rules, { tools, programs: {} });
  return (tool, args) => built.batch((refuse) => refuse({ call: { tool, args, agent: 'ann' } })).reasons;
}

const NONE = {};
const [NULL, TRUE] = [{ a: null }, { a: true }];

const UNLISTED = [{ a: 1, c: 'btc' }, { a: 1 }, { a: 1, c: null }, { c: 'eur' }, { a: 500, c: 'eur' }, NONE];
const LISTED = [{ a: 1, c: 'eur' }];
const inList = (args) => ({ l: [...LISTED, args] });

/** Limits from tables. The last of a row, if any, is the rule's message. */
const TABLES = [
  ...[
    'args.a > caps[args.c]',
    'key := args.c; n := args.a; n > caps[key]',
    'not args.a <= caps[args.c]',
    'some key, cap in caps; key == args.c; args.a > cap',
    'some row in rows; args.c == row.cur; args.a > row.max',
    'args.a > built[args.c]',
    'args.a > object.union(caps, {"usd": 1})[args.c]',
    'args.a > by_case(args.c)',
    'args.a > by_else(args.c)',
    'args.a > by_rule',
    'over(args)',
    'some group in groups; args.c in group.curs; args.a > group.max',
  ].map((body) => [body, UNLISTED, LISTED]),
  ...[
    'args.a > caps[cur_of[args.n]]',
    'cur := cur_of[args.n]; args.a > caps[cur]',
    'args.a > caps[lower(cur_of[args.n])]',
    'args.a > by_case(cur_of[args.n])',
    'some row in rows; row.cur == cur_of[args.n]; args.a > row.max',
    'some one in accounts; one.id == args.n; args.a > caps[one.cur]',
  ].map((body) => [body, [undefined, null, 'zz', 'a2'].map((n) => ({ a: 9999, n })), [{ a: 1, n: 'a1' }]]),
  ['args.a > caps[cur_of[owner_of[args.n]]]', [{ a: 1 }, { a: 1, n: 'k2' }], [{ a: 1, n: 'k1' }]],
  [
    'args.a > object.get(caps, cur_of[args.n], 5)',
    [
      { a: 9, n: 'zz' },
      { a: 9, n: 'a2' },
    ],
    [{ a: 1, n: 'a2' }],
  ],
  ['ports[to_number(args.p)]', [{ p: '22' }], [NONE, { p: '80' }]],
  ['ports[to_number(args.p)] == "ssh"', [{ p: '22' }], [NONE, { p: '80' }]],
  ['some i in args.l; i.a > caps[i.c]', UNLISTED.map(inList), [NONE, ...LISTED.map(inList)]],
  ['args.o.a > caps[args.o.c]', [NONE, ...UNLISTED.map((o) => ({ o }))], [{ o: LISTED[0] }]],
  [
    'args.a > pairs[args.t][args.c]',
    [
      { a: 1, t: 'gold', c: 'usd' },
      { a: 1, t: 'x', c: 'y' },
    ],
    [{ a: 1, t: 'plain', c: 'usd' }],
  ],
  ['args.a > object.get(caps, args.c, 50)', [{ a: 60 }, { a: 60, c: 'btc' }, NONE], [{ a: 1 }, { a: 1, c: 'btc' }]],
  ['args.a > caps[object.get(args, "c", "eur")]', [{ a: 500 }, { a: 1, c: 'btc' }], [{ a: 1 }]],
  ['args.a > or_else(args.c)', [{ a: 60 }, { a: 60, c: 'btc' }], [{ a: 1, c: 'btc' }]],
  ['args.a > by_agent[input.call.agent]', [{ a: 1 }, { a: 1, 'input.call.agent': 'bob' }], []],
  ['args.a > object.get(by_agent, input.call.agent, 5)', [{ a: 6 }], [{ a: 1 }]],
  ['is_number(args.a); args.a > caps[args.c]', [{ a: 500, c: 'btc' }], [{ c: 'btc' }, { a: null, c: 'eur' }]],
  ['to_number(args.a) > caps[args.c]', [{ a: '1', c: 'btc' }], [{ a: '1', c: 'eur' }]],
  ['count(args.l) > caps[args.c]', [{ l: Array(101).fill(0), c: 'btc' }], [NONE, { l: [0], c: 'eur' }]],
  ['not caps[args.c]', [NONE, { c: 'btc' }], [{ c: 'eur' }]],
  ['args.c in object.keys(caps); args.a > caps[args.c]', [{ c: 'eur' }], [{ a: 500, c: 'btc' }, { a: 500 }]],
  ['caps[args.c]; args.a > caps[args.c]', [{ c: 'eur' }], [{ a: 500, c: 'btc' }]],
  ['args.c == "eur"; args.a > 100', [{ c: 'eur' }], [{ a: 500, c: 'btc' }]],
  ['args.m != "dry"; args.a > caps[args.c]', [{ m: 'x', a: 1, c: 'btc' }], [{ m: 'dry', a: 1, c: 'btc' }]],
  ['frozen[args.c] == "sanctions"; args.a > 100', [{ a: 500, c: 'rub' }], [{ a: 500, c: 'eur' }]],
  [
    'args.a > 100',
    [{ a: 500 }, { a: 500, c: 'btc' }],
    [{ a: 1 }, { a: 1, c: 'btc' }],
    'sprintf("No %s", [names[args.c]])',
  ],
  ['args.f == true', [{ f: true }, { f: true, c: 'btc' }], [{ c: 'btc' }], 'sprintf("Not %s", [names[args.c]])'],
  ['true', [{ c: 'rub' }], [NONE, { c: 'eur' }], 'sprintf("Frozen: %s", [frozen[args.c]])'],
];

describe.each(['built today', 'stored with no analysis'])('a table in a bundle that is %s', (kind) => {
  let refuse;
  beforeAll(() => {
    const lines = TABLES.map(
      ([body, , , message = '"No"'], n) =>
        `deny contains {"code": "c${n}", "message": ${message}} if {\n\tinput.call.tool == "t${n}"\n\t${body.replaceAll('; ', '\n\t')}\n}`,
    );
    const { sources, wasm, arguments: uses } = compiled(TABLE_HELPERS, ...lines);
    refuse = refuserOf({ sources, wasm, ...(kind === 'built today' && { arguments: uses }) });
  });

  test.each(TABLES.map(([body, refused, allowed], n) => [body, refused, allowed, n]))(
    '%s',
    (_, refused, allowed, n) => {
      const codesFor = (args) => refuse(`t${n}`, args).map(({ rule }) => rule?.code);
      expect(refused.filter((args) => String(codesFor(args)) !== `c${n}`)).toEqual([]);
      expect(allowed.filter((args) => codesFor(args).length > 0)).toEqual([]);
      expect(refused.flatMap((args) => refuse('other', args))).toEqual([]);
    },
  );
});

test.each([
  'input.counts.hour >= most[input.call.args.plan].hour',
  'count(input.targets) > most[input.call.args.plan].hour',
])('a key that a table lacks does not escape a limit on %s', (test) => {
  const plans = ['a', 'b', 'c', 'd', 'e', 'free'].map((plan) => `"${plan}": {"hour": ${plan === 'free' ? 2 : 50}}`);
  const { arguments: uses, ...stored } = compiled(`most := {${plans}}`, `deny contains "x" if ${test}`);
  for (const rules of [stored, { ...stored, arguments: uses }]) {
    const refuses = (plan) =>
      new UserRules(rules).batch((refuse) =>
        refuse({ call: { tool: 't', args: { plan } }, counts: { hour: 3 }, targets: [{}, {}, {}] }),
      ).reasons.length;
    expect(['a', 'free', 'other', 'hour'].map(refuses)).toEqual([0, 1, 1, 1]);
  }
});

test.each([true, false])(
  'a table of callers concerns only the tools that have its argument (analysed: %s)',
  (analysed) => {
    const { arguments: uses, ...stored } = compiled(
      'most := {"bob": 100}',
      'deny contains "any" if input.call.args.a > most[input.call.agent]',
      'ask contains "most" if { input.call.tool != "free"; input.call.args.b > most[input.call.agent] }',
      'deny contains "huge" if input.call.args.a > 1000000',
    );
    const refuse = refuserOf({ ...stored, ...(analysed && { arguments: uses }) });
    expect([NONE, { a: 1 }, { b: 1 }].map((args) => refuse('t', args).length)).toEqual([0, 1, 1]);
    expect(refuse('t', { a: 1 })[0].rule.message).toMatch('The field "input.call.agent" is not a key of its table');
  },
);

/** A rule's body, the arguments that it must refuse, and those that it must not. */
const CASES = [
  ['input.call.args.a > 100', [NONE, NULL, TRUE, { A: 500 }, { a: 1, A: 500 }, { A: 1 }], [{ a: 1 }, { a: 1, A: 2 }]],
  ['made.args.a < 5', [NONE, { a: '1' }, { a: [1] }], [{ a: 5 }]],
  ['most < args.a', [NONE, TRUE], [{ a: 1 }]],
  ['args.a < caps[_]', [NONE, { a: '1' }], [{ a: 100 }]],
  ['x := args.a; x > 100; x <= 1000', [NONE, NULL, { a: '500' }], [{ a: 5000 }]],
  ['x = args.a; abs(round(x)) < 3', [NONE], [{ a: 9 }]],
  ['to_number(args.a) > 100', [NONE, NULL, TRUE], [{ a: '50' }]],
  ['args.a * args.b > 100', [NONE, { a: 2 }], [{ a: 2, b: 2 }, { a: 0 }]],
  ['args.a > 100; args.b < 5; args.c != "x"', [NONE, { a: 500 }], [{ a: 1 }, { c: 'x' }]],
  ['args.a > "2030-01-01"', [NONE, NULL], [{ a: '2029-01-01' }]],
  ['money.over(money.field("a"), most)', [NONE, NULL, { a: 1, A: 500 }], [{ a: 1 }]],
  ['args.o["a.b"] > 100', [NONE, { o: 1 }, { o: { 'a.b': 1 }, O: { 'A.B': 500 } }], [{ o: { 'a.b': 1 } }]],
  [
    'args.l[_].a > 100',
    [{ l: [{ a: 1 }, NONE] }, { l: [{ A: 500 }] }, { l: '[]' }],
    [NONE, { l: [] }, { l: [{ a: 1 }] }],
  ],
  ['sum([i.a | some i in args.l]) > 100', [{ l: [{ a: 1 }, NONE] }], [NONE, { l: [{ a: 1 }] }]],
  ['some x in args.l; not x in {"ok"}', [{ l: 'bad' }], [NONE, { l: null }, { l: 'ok' }, { l: ['ok'] }]],
  ['lower(args.a) != "eur"', [NONE], [{ a: 'EUR' }]],
  ['args.a != input.call.agent', [NONE], [{ a: 'ann' }]],
  ['args.dry_run != true', [NONE, { dryRun: true }], [{ dry_run: true }]],
  ['not args.a in {"x", "y"}', [NONE], [{ a: 'x' }]],
  ['not startswith(args.a, "x")', [NONE], [{ a: 'xy' }]],
  ['not is_string(args.a)', [NONE], [{ a: '' }]],
  ['not net.cidr_contains("10.0.0.0/8", args.a)', [NONE], [{ a: '10.0.0.1' }]],
  ['count(args.a) < 2', [NONE], [{ a: [1, 2] }]],
  ['args.a > 100; _ = sprintf("%v", [args.b])', [{ a: 500 }], [{ a: 1 }]],
  ['big; has_b', [{ b: 1 }], [NONE]],
  ['most := args.a; most > 100', [NONE], [{ a: 1 }]],
  ['not small', [NONE, NULL, TRUE], [{ a: 1 }]],
  ['not fine', [NONE, NULL], [{ a: 1 }]],
  [
    'args.a > caps[args.c]',
    [{ a: 1, c: 'btc' }, { a: 1 }, { a: 1, c: 'EUR' }, { a: 1, c: ['eur'] }, { c: 'eur' }],
    [{ a: 1, c: 'eur' }],
  ],
  ['cap := caps[lower(args.c)]; args.a * 2 > cap + 1', [{ a: 1, c: 'btc' }], [{ a: 1, c: 'EUR' }]],
  ['tier := tiers[args.c]; args.a > tier.most', [{ a: 0, c: 'tin' }], [{ a: 5, c: 'gold' }]],
  ['not args.a in tiers[args.c].to', [{ a: 'ann', c: 'tin' }], [{ a: 'ann', c: 'gold' }]],
  ['count(input.call.agent) > tiers[args.c].most', [{ c: 'tin' }], [{ c: 'gold' }]],
  ['is_string(args.c); args.a > caps[args.c]', [{ a: 1, c: 'btc' }], [{ a: 1 }]],
  [
    'some i in args.l; i.a > caps[i.c]',
    [
      { l: [{ a: 1, c: 'btc' }] },
      {
        l: [
          { a: 1, c: 'eur' },
          { a: 1, c: 'btc' },
        ],
      },
    ],
    [NONE, { l: [{ a: 1, c: 'eur' }] }],
  ],
  ['args.a > object.get(caps, args.c, 5)', [{ a: 6, c: 'btc' }], [{ a: 1, c: 'btc' }]],
  ['caps[args.c]; args.a > caps[args.c]', [{ a: 500, c: 'eur' }], [{ a: 500, c: 'btc' }]],
  ['args.c in object.keys(caps); args.a > caps[args.c]', [{ a: 500, c: 'eur' }], [{ a: 500, c: 'btc' }]],
  ['args.a in tiers[args.c].to', [{ a: 'ann', c: 'gold' }], [{ a: 'ann', c: 'tin' }]],
  ['count(args.l) > tiers[args.c].most', [{ l: [1, 2], c: 'tin' }], [{ l: [1, 2], c: 'gold' }]],
  ['args.a > object.get(pairs[args.t], args.c, 5)', [{ a: 1, t: 'tin', c: 'eur' }], [{ a: 1, t: 'gold', c: 'x' }]],
  ['rows[i].cur == args.c; args.a > rows[i].max', UNLISTED, LISTED],
  ['args.a > caps[object.get(cur_of, args.n, "eur")]', [{ a: 1, n: 'a2' }, { a: 500 }], [{ a: 1, n: 'zz' }]],
  ['args.n != "a3"; args.a > caps[cur_of[args.n]]', [{ a: 1, n: 'a2' }], [{ a: 500, n: 'a3' }]],
  ['c := cur_of[args.n]; c in object.keys(caps); args.a > caps[c]', [{ a: 500, n: 'a1' }], [{ a: 500, n: 'a2' }]],
  ['args.a != args.b', [NONE, { a: 1 }], [{ a: 1, b: 1 }]],
  ['args.a > [5, 9][args.c]', [{ a: 1, c: 2 }], [{ a: 1, c: 1 }]],
  ['args.force == true', [{ Force: true }, { force: false, FORCE: true }], [NONE, { forced: true }]],
  [
    'not args.ok',
    [NONE, ...[null, 'false', 0, '', []].map((ok) => ({ ok }))],
    [{ ok: true }, { ok: 'T-1' }, { ok: 7 }],
  ],
  ['shut := {22, 23}; shut[args.p]', [{ p: '22' }, { p: [23] }], [NONE, { p: '80' }]],
  ['args.c in object.keys(caps); args.a > 100', [{ c: ['eur'], a: 900 }], [{ c: ['btc'], a: 900 }]],
  ['not has_b', [{ b: null }], [{ b: 1 }]],
  ['to_number(trim_suffix(args.m, "Gi")) > 16', [NONE, { m: '64Gi' }], [{ m: '8Gi' }]],
  ['to_number(split(args.v, ".")[1]) < 2', [NONE, { v: '3' }], [{ v: '3.4' }]],
  ['split(lower(args.u), "@")[1] != "a.example"', [NONE, { u: 'eve' }], [{ u: 'Ann@a.example' }]],
  ['parts := split(args.i, ":"); parts[1] == "latest"', [{ i: 'db:latest' }], [NONE, { i: 'db' }]],
  ['lacking := {"own"} - object.keys(args.t); count(lacking) > 0', [NONE, { t: NONE }], [{ t: { own: 1 } }]],
  ['object.get(args, "d", 30) < 7', [{ d: '1' }, { d: [1] }], [NONE, { d: 9 }]],
  [
    'some k, n in args.r; n > caps[k]',
    [{ r: { EUR: 500 } }, { r: '{"eur": 500}' }, { r: [{ eur: 500 }] }, { r: { eur: 1, btc: 1 } }],
    [NONE, { r: { eur: 1 } }],
  ],
  ['some k, n in args.r; k in object.keys(caps); n > caps[k]', [{ r: { eur: 500 } }], [{ r: { btc: 500 } }]],
  ['is_number(args.n); args.n > 100', [{ n: '500' }, { n: [500] }], [{ n: '5' }, { n: 'all' }, { n: null }]],
  ['some c in args.o.l; c.root == true', [{ o: '{"l": [{"root": true}]}' }], [{ o: '{"l": []}' }, { o: '{' }]],
  ['args.f == true', [{ f: 'True' }, { f: 1 }, { f: [true] }], [{ f: 'false' }, { f: 0 }, { f: null }]],
  ['object.get(args, "p", 0) in {22, 23}', [{ p: '23' }, { p: [80, 22] }], [NONE, { p: '80' }, { p: '' }]],
  ['args.t == "users"; args.m == "drop"', [{ t: ['users'], m: 'drop' }], [{ t: ['users'], m: 'read' }, { t: ['a'] }]],
  ['object.get(args, "force", false)', [{ Force: true }], [NONE]],

  ['args.a', [{ A: 1 }], [NONE]],
  ['_ = sprintf("%v", [args.a])', [{ a: 1 }], [NONE]],
  ['count(args.a) > 0', [{ A: [1] }], [NONE]],
  ['args.a != ""', [{ a: 'x' }], [NONE]],
  ['not args.a in {null, []}', [{ a: 'x' }], [NONE, NULL]],
  ['not is_null(args.a)', [{ a: 'x' }], [NONE, NULL]],
  ['object.get(args, "max_rows", 0) > 100', [{ maxRows: 500 }], [NONE, { max_rows: null }]],
  ['page > 100', [{ Page: 500 }], [NONE]],
  ['is_number(args.a); args.a > 100', [{ a: 500 }], [NONE, NULL]],
  ['has_a; big', [{ a: 500 }], [NONE]],
  ['"a" in object.keys(args); args.a > 100', [{ a: 500 }], [NONE]],
  ['args.a != ""; not endswith(args.a, "x")', [{ a: 'y' }], [NONE]],
  ['count(args.a) > 0; not endswith(args.a, "x")', [{ a: 'y' }], [NONE]],
  ['args.o; args.o.a > 100', [{ o: NONE }], [NONE, { o: null }]],
];

describe('a rule that names its tool', () => {
  let refuse;
  // They are one policy, so that a probe for one rule is seen to set off no other.
  beforeAll(() => {
    const rules = CASES.map(([body], n) => `deny contains "${n}" if { input.call.tool == "t${n}"; ${body} }`);
    refuse = refuserOf(compiled(HELPERS, ...rules));
  });

  test.each(CASES.map((row, n) => [...row, `t${n}`]))('%s', (_, refused, allowed, tool) => {
    expect(refused.filter((args) => refuse(tool, args).length === 0)).toEqual([]);
    expect(allowed.filter((args) => refuse(tool, args).length > 0)).toEqual([]);
    expect(refused.flatMap((args) => refuse('other', args))).toEqual([]);
  });
});

test.each([
  ['input.call.args.a > 100', [NONE, NULL, { A: 500 }, { a: 1, A: 500 }], [{ a: 1 }]],
  ['x := args.a; x < 5', [NONE], [{ a: 5 }]],
  ['args["a"] != "EUR"', [NONE], [{ a: 'EUR' }]],
  ['not startswith(args.a, "INV")', [NONE], [{ a: 'INV1' }]],
  ['count(args.a) < 2', [NONE], [{ a: [1, 2] }]],
  ['args.l[_].a > 100', [{ l: [{ a: 1 }, NONE] }], [NONE]],
  ['caps := {"eur": 9}; args.a > caps[lower(args.c)]', [{ a: 1, c: 'btc' }, { a: 10 }], [{ a: 1, c: 'EUR' }]],
  ['args.force == true', [{ Force: true }, { force: 'true' }], [NONE, { force: 'false' }]],
  ['args.a < 2', [{ a: '1' }, { a: [1] }], [{ a: 2 }]],
  ['not args.a', [NULL, { a: 'false' }], [TRUE]],
  ['some p in args.l; p in {22, 3389}', [{ l: ['22'] }, { l: 22 }], [NONE, { l: [80] }]],
  ['rank[args.s] > 2', [{ s: 'other' }, { s: 'high' }], [{ s: 'low' }]],
  ['args.a', [{ a: 1 }], [NONE]],
  ['count(args.a) > 3', [{ a: 'long' }], [NONE]],
  ['contains(lower(args.a), "urgent")', [{ a: 'URGENT' }], [NONE]],
  ['is_number(args.a); args.a > 100', [{ a: 500 }], [NONE]],
  ['args.a != ""; not endswith(args.a, "x")', [{ a: 'y' }], [NONE]],
])('a stored bundle with no analysis of its arguments: %s', (body, refused, allowed) => {
  const { sources, wasm } = compiled(
    'args := input.call.args\nrank := {"low": 1, "high": 3}',
    `deny contains "x" if { input.call.tool == "pay"; ${body} }`,
  );
  const refuse = refuserOf({ sources, wasm });
  expect(refused.filter((args) => refuse('pay', args).length === 0)).toEqual([]);
  expect(allowed.filter((args) => refuse('pay', args).length > 0)).toEqual([]);
  expect(refused.flatMap((args) => refuse('repay', args))).toEqual([]);
});

test('a rule that names no tool concerns the tools that have its argument', () => {
  const tools = { pay: { params: { max_sum: {} } }, camel: { params: { maxSum: {} } } };
  const refuse = refuserOf(
    compiled(
      'deny contains "any" if input.call.args.max_sum > 100',
      'ask contains "most" if { input.call.tool != "free"; input.call.args.b > 100 }',
      'ask contains "some" if { startswith(input.call.tool, "camel"); input.call.args.max_sum > 10 }',
    ),
    tools,
  );
  const count = (...call) => refuse(...call).length;
  expect([count('read', {}), count('read', { maxSum: 1 }), count('camel', { maxSum: 1 })]).toEqual([0, 0, 0]);
  expect([count('pay', {}), count('read', { MaxSum: null }), count('read', { b: null })]).toEqual([1, 1, 1]);
  expect([count('camel_2', {}), count('free', { b: null })]).toEqual([1, 0]);
});

test("a probe sets off no other rule, and the refusal keeps its own rule's decision and code", () => {
  const refuse = refuserOf(
    compiled(
      'deny contains "é" if input.call.args.a\n  ask contains {"code": "large", "message": "At most 100"} if input.call.args.a > 100',
      'deny contains sprintf("%v", [input.call.args.b]) if input.call.args.b < 0',
    ),
    { pay: { params: { a: {} } } },
  );
  const message = 'The argument "a" is missing, so a rule cannot be checked: At most 100';
  expect(refuse('pay', {})).toEqual([{ decision: 'ask', rule: { code: 'large', param: 'a', message } }]);
  expect(refuse('x', { b: '1' })).toMatchObject([
    { decision: 'deny', rule: { message: 'The argument "b" is not a number, so a rule cannot be checked.' } },
  ]);
  expect(refuse('x', { b: null })).toHaveLength(1);
  expect(refuse('x', { a: 1, A: 2 })).toEqual([{ decision: 'deny', rule: 'é' }]);
  const spellings = Array.from({ length: 40 }, (_, n) => [`b${'_'.repeat(n)}`, 1]);
  expect(refuse('x', Object.fromEntries(spellings))).toEqual([{ decision: 'deny', code: 'policy_error' }]);
});

test.each([
  'startswith(made.tool, "pay")',
  'not made.tool in {"read", "x"}; "x" != (made.tool)',
  'pays',
  'tool := made.tool; tool == "pay"',
])('%s spares other tools the probes', (test) => {
  const helper = test === 'pays' ? 'pays if regex.match(`^pay`, input.call.tool)' : '';
  const rules = compiled(helper, `deny contains "x" if { ${test}; made.agent == "ann"; made.args.a > 1 }`);
  const refuse = refuserOf(rules, { pay: { params: { a: {} } } });
  expect([refuse('pay', {}).length, refuse('read', {}).length]).toEqual([1, 0]);
  const query = vi.spyOn(RegoModule.prototype, 'query');
  refuse('read', {});
  const { length } = query.mock.calls;
  query.mockRestore();
  expect(length).toBe(1);
});

test('a fact is probed like an argument, and no argument poses as one', () => {
  const { rules } = bundleOf({
    rules: compiled('caps := {"gold": 9}', 'deny contains "x" if made.args.a > caps[input.facts.plan]'),
  }).content;
  const count = (facts, args) =>
    new UserRules(rules).batch((refuse) => refuse({ call: { tool: 't', args }, facts })).reasons.length;
  const posing = { a: 1, 'input.facts': { plan: 'gold' } };
  expect([{ plan: 'gold' }, { plan: 'tin' }, undefined].map((facts) => count(facts, posing))).toEqual([0, 1, 1]);
  expect(count(undefined, NONE)).toBe(0);
});

const facts = (x) => ({ facts: { x } });
const NO_FACT = [NONE, { facts: {} }];
const SMALL = { args: { a: 1 } };

/** As `CASES`, with what the host gives. The arguments are `{a: 60, c: 'c1'}` unless a case has its own. */
const HOST_CASES = [
  ['args.c != made.subject', [NONE, { args: NONE }, { subject: 'c2' }], [{ subject: 'c1' }]],
  ['not startswith(made.cwd, "/srv")', [NONE], [{ cwd: '/srv/a' }]],
  ['made.pack.name != "git"', [NONE], [{ pack: { name: 'git' } }]],
  ['made.pack.tool == "pay"', [{ pack: { tool: 'pay' } }], [NONE]],
  ['count(made.parent_roles) > 1', [{ parent_roles: [[], []] }], [NONE]],
  ['made.subject; args.c != made.subject', [{ subject: 'c2' }], [NONE]],
  ['args.c != input.facts.x', [...NO_FACT, { args: NONE }], [facts('c1')]],
  ...[
    ['input.facts.x == true', false],
    ['input.facts.x', false],
    ['input.facts.x == "interns"', 'staff'],
    ['x := input.facts.x; lower(x) in {"interns", "guests"}', 'staff'],
    ['startswith(input.facts.x, "ext-")', 'staff'],
    ['regex.match(`^ext-\\d+$`, input.facts.x)', 'staff'],
    ['split(input.facts.x, "@")[1] == "temps.example"', 'ann@acme.example'],
    ['parts := split(input.facts.x, "/"); parts[2] in {"guests"}', 'a/b/c'],
    ['substring(input.facts.x, 2, 3) == "ext"', 'a-own'],
    ['caps[input.facts.x]', 'btc'],
    ['"interns" in input.facts.x', []],
    ['some group in input.facts.x; group.name == "interns"', [{ name: 'staff' }]],
    ['count(input.facts.x) > 2', [1]],
    ['input.facts.x.region == "us"', { region: 'eu' }],
    ['args.c == input.facts.x', 'c2'],
    ['args.c in input.facts.x', ['c2']],
    ['input.facts.x[args.c]', {}],
    ['cap := input.facts.x[args.c]; args.a > cap', { c1: 100 }],
    ['input.facts.x == "a"; input.facts.y == "b"', 'other'],
  ].map(([body, harmless]) => [body, NO_FACT, [facts(harmless)]]),
  ['input.facts.x in {"interns"}; args.a > 10', [...NO_FACT, facts(null), { args: NONE }], [SMALL]],
  [
    'args.a > input.facts.x[args.c]',
    [facts({}), facts({ c2: 100 }), facts({ c1: '10' }), { ...facts({ c1: 9 }), ...SMALL }],
    [facts({ c1: 99, c2: 1 })],
  ],
  ['some x in input.facts.x; args.a > caps[x]', [...NO_FACT, facts([]), facts(['btc'])], [facts(['eur'])]],
  [
    'args.a > max([caps[x] | some x in input.facts.x])',
    [...NO_FACT, facts([]), facts(['btc'])],
    [facts(['eur', 'btc'])],
  ],
  ['not input.facts.x', [facts('false'), facts(null), facts([])], [facts(true)]],
  ['args.a > max(input.facts.x)', [...NO_FACT, facts([])], [facts([1, 99])]],
  ['min(object.get(input.facts, "x", [])) < 3', [facts([]), facts([1])], [facts([5])]],
  ['input.facts.x == true', [facts('true'), facts(1)], [facts('false')]],
  ['input.facts.x == "interns"', [facts(['staff', 'interns'])], [facts(['staff'])]],
  ['some x in input.facts.x; caps[x]', [...NO_FACT, facts(['eur'])], [facts([]), facts(['btc'])]],
  ['some x in object.get(input.facts, "x", []); args.a > caps[x]', [facts(['btc'])], [{ facts: {} }]],
  ['args.a > object.get(input.facts.x, args.c, 99)', [facts({ c1: 9 })], [facts({ c2: 9 })]],
  ['object.get(input.facts, "x", false) == true', [facts(true)], NO_FACT],
  ['object.get(input, ["facts", "x"], false)', [facts(true)], [NONE]],
  ['not input.facts.x; args.a > 10', [NONE], [facts(true), SMALL]],
  ['is_number(input.facts.x); args.a > input.facts.x', [facts(10)], NO_FACT],
  ['args.a > input.facts.x', [facts('10'), { ...facts('20'), args: { a: '100' } }], [facts(100)]],
  ['args.a < input.facts.x', [{ ...facts(5), args: { a: '1' } }], [facts(5)]],
  ['args.a > to_number(input.facts.x)', [facts('10')], [facts('100')]],
  ['args.a > input.facts.x', [NONE], [{ ...facts('2030-01-01'), args: { a: '2029-01-01' } }]],
];

describe('what the host leaves out', () => {
  let built;
  beforeAll(() => {
    const rules = HOST_CASES.map(
      ([body], n) => `deny contains {"code": "t${n}", "message": "No"} if { input.call.tool == "t${n}"; ${body} }`,
    );
    built = new UserRules(
      bundleOf({ rules: compiled('args := input.call.args\ncaps := {"eur": 100}', ...rules) }).content.rules,
    );
  });
  const codesOf =
    (tool) =>
    ({ facts, ...call }) =>
      built
        .batch((refuse) => refuse({ call: { tool, args: { a: 60, c: 'c1' }, ...call }, facts }))
        .reasons.map(({ rule }) => rule?.code)
        .join();

  test.each(HOST_CASES.map((row, n) => [...row, `t${n}`]))('%s', (_, refused, allowed, tool) => {
    expect(refused.map(codesOf(tool))).toEqual(refused.map(() => tool));
    expect(allowed.filter(codesOf(tool))).toEqual([]);
    expect(refused.filter(codesOf('other'))).toEqual([]);
  });
});

test('a refusal that quotes a missing argument is not lost', () => {
  const refuse = refuserOf(compiled('deny contains {"value": made.args.b} if { made.tool == "t"; made.args.a > 1 }'));
  expect([refuse('t', { a: 2 }).length, refuse('t', { a: 1 }).length]).toEqual([1, 0]);
});

test('a sidecar refuses such a call, and a replay says the same', async () => {
  const sidecar = await startSidecar();
  await sidecar.grant({ tools: ['pay'], unattended: true });
  const rules = compiled('deny contains {"code": "cap", "message": "Too much"} if input.call.args.amount > 100');
  const bundle = bundleOf({ rules, tools: { pay: { effect: 'write', params: { amount: 'data' } } } });
  await push(sidecar, bundle);
  for (const args of [{}, { amount: null }, { Amount: 500 }, { amount: 1, Amount: 'word '.repeat(200) }])
    expect(await sidecar.check('pay', args)).toMatchObject({ decision: 'deny', reasons: [{ code: 'cap' }] });
  expect((await sidecar.check('pay', { amount: 1 })).allow).toBe(true);

  const { policies } = sidecar.app;
  // The library reads any argument. Without its text, a replay asks only for the one that the rule names.
  const named = { ...rules, sources: { 'a.rego': 'input.call.args.amount' } };
  const replay = new Replay(
    policies.base,
    bundleOf({ rules: named, tools: bundle.content.declarations.tools }),
    policies.site,
    [],
  );
  replay.add(
    (await listAuditRecords(sidecar.app, { agents: Agents.all, type: ['decision'] }, { limit: 10 })).items,
    policies.current,
  );
  expect(replay.report).toMatchObject({ unchanged: 4, skipped: [{ why: 'the argument "Amount" was shortened' }] });
});
