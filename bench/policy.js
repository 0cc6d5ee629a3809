// How long the policy takes to decide a call, and how that grows with its targets. It needs `opa`.
import { fileURLToPath } from 'node:url';
import { buildBundle } from '../dist/policy/authoring/build.js';
import { defaultBundle } from '../dist/policy/bundle.js';
import { loadPolicy } from '../dist/policy/policy.js';
import { layOver } from '../dist/policy/user-bundle.js';

const site = { private: ['/home/u/.zonegate'], readOnly: ['/opt/zonegate'], ports: [7399], userHome: '/home/u' };
const noBcc = await buildBundle(fileURLToPath(new URL('../policies/recipes/no-bcc', import.meta.url)));
const [base, withRule] = [defaultBundle(), layOver(defaultBundle(), noBcc)].map((bundle) =>
  loadPolicy(bundle, 0, site),
);

const target = (kind, value, more) => ({
  kind,
  value,
  param: 'to',
  effect: 'send',
  origins: ['user'],
  rules: [[0, 0]],
  ...more,
});
const mail = (more) => (n) => target('email', `a${n}@acme.example`, more);
const file = (folder) => (n) => target('path', `${folder}/src/${n}.ts`, { effect: 'write' });
const grant = (...rules) => ({ id: 'g', counted: false, rules });
const acme = { kind: 'email', suffix: '@acme.example' };
const one = (rule) => () => [grant(rule)];

const CASES = {
  'allowed mail': [base, mail(), one(acme)],
  'denied mail': [base, mail({ origins: ['untrusted'] }), one(acme)],
  'approved mail': [base, mail({ origins: ['agent'] }), one(acme), [{ id: 'yes', untrusted: false }]],
  'an exact rule each': [
    base,
    (n) => mail({ rules: [[0, n]] })(n),
    (targets) => [grant(...targets.map(({ value }) => ({ kind: 'email', equals: value })))],
  ],
  'a counted grant each': [
    base,
    (n) => mail({ rules: [[n, 0]] })(n),
    (targets) => targets.map((_, n) => ({ ...grant(acme), id: `g${n}`, counted: true })),
  ],
  'written files': [base, file('/w'), one({ kind: 'path', below: '/w/' })],
  'protected files': [base, file('/opt/zonegate'), one({ kind: 'path', below: '/' })],
  commands: [
    base,
    (n) => target('command', `git ${n}`, { words: ['git', `${n}`], origins: [] }),
    one({ kind: 'command', words: ['git'], from: ['any'] }),
  ],
  "a user's rule that passes": [withRule, mail(), one(acme)],
  "a user's rule that refuses each": [withRule, mail({ param: 'bcc' }), one(acme)],
};

/** The best of 15 batches, in microseconds a call. */
function measure([{ engine }, targetAt, grantsFor, approvals = []], length) {
  const targets = Array.from({ length }, (_, n) => targetAt(n));
  const input = {
    call: { role: 'executor', effect: 'send', args: {} },
    targets,
    grants: grantsFor(targets),
    approvals,
  };
  const calls = Math.ceil(1000 / length);
  const times = Array.from({ length: 15 }, () => {
    const start = performance.now();
    engine.batch((evaluate) => Array.from({ length: calls }, () => evaluate(input)));
    return ((performance.now() - start) * 1000) / calls;
  });
  return Number(Math.min(...times).toPrecision(2));
}

const rowOf = (work) =>
  Object.fromEntries([1, 10, 100, 1000].map((length) => [`${length} targets`, measure(work, length)]));
console.table(Object.fromEntries(Object.entries(CASES).map(([name, work]) => [name, rowOf(work)])));
