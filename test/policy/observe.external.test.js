import { expect, test } from 'vitest';
import { buildBundle } from '../../src/policy/authoring/build.js';
import { cliIn } from '../support/cli.js';
import { codesOf, startSidecar } from '../support/sidecar.js';
import { grantMail, push, writeFiles } from './support.js';

const RULES = `package zonegate.rules

deny contains {"code": "a_flood", "message": sprintf("%d", [n])} if {
	input.call.tool == "flood"
	some n in numbers.range(1, 300)
}

deny contains {"code": "z_firm", "message": "No"} if input.call.tool == "flood"

deny contains {"code": "cap", "message": sprintf("%v is too much", [input.call.args.amount])} if {
	input.call.tool == "tip"
	input.call.args.amount > 100
}`;

async function sidecarObserving(rules) {
  const sidecar = await startSidecar();
  await grantMail(sidecar);
  await push(
    sidecar,
    await buildBundle(writeFiles({ 'r.rego': RULES, 'config.yaml': `observe: { rules: ${rules} }` })),
  );
  return sidecar;
}

test('the many refusals of an observed rule push out none that is enforced', async () => {
  const answer = await (await sidecarObserving('[a_flood]')).check('flood', {});
  expect([answer.allow, codesOf(answer)]).toEqual([false, ['z_firm']]);
});

test('an observed rule is also only observed where its argument is missing', async () => {
  const sidecar = await sidecarObserving('[cap]');
  for (const args of [{ amount: 500 }, {}])
    expect(await sidecar.check('tip', args)).toMatchObject({ allow: true, observed: [{ code: 'cap' }] });
});

test('a code that no rule has is a mistake with its line', async () => {
  const folder = writeFiles({ 'r.rego': RULES, 'config.yaml': 'mode: enforce\nobserve: { rules: [not_granted] }' });
  await expect(buildBundle(folder)).rejects.toThrow(/config.yaml:2.*no code "not_granted"/);
});

test("a rule's scenarios pass while it is observed", async () => {
  const cli = cliIn(undefined, { ZONEGATE_OPA: process.env.ZONEGATE_OPA ?? 'opa' });
  await cli.output('policy', 'init', 'p');
  writeFiles({ 'p/config.yaml': 'observe: { rules: [after_hours] }' }, cli.folder);
  expect(await cli.output('policy', 'test', 'p')).toContain('Failures: 0');
});
