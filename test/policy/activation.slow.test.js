import { describe, expect, test } from 'vitest';
import { generatePrivateKey, signerOf } from '../../src/auth/signer.js';
import { bundleJson, EMPTY_BUNDLE } from '../../src/policy/user-bundle.js';
import { listAuditRecords } from '../../src/review/search.js';
import { query } from '../../src/store/query.js';
import { Agents } from '../../src/util/agents.js';
import { bundleWith, codesOf, startSidecar, TOOLS } from '../support/sidecar.js';
import { bundleOf, FROZEN, grantMail, moveTo, push, signed, statusOf } from './support.js';

const OBSERVE = bundleOf({ config: { mode: 'observe' } });
const outsideMail = (sidecar) => sidecar.check('send_email', { to: 'kim@client.example' });

async function sidecarAtNight() {
  const sidecar = await startSidecar();
  moveTo(sidecar, 19);
  await grantMail(sidecar);
  return { sidecar, active: await push(sidecar, FROZEN) };
}

describe('a bundle that is refused leaves the last good one serving, also after a restart', () => {
  const withWasm = (wasm) => bundleOf({ rules: { sources: {}, wasm } });
  const REFUSED = {
    unsigned: [() => bundleJson(OBSERVE), 'it is not signed'],
    altered: [
      async ({ signer }) => ({ ...(await signed(signer, EMPTY_BUNDLE, 9)), config: { mode: 'observe' } }),
      'it was altered',
    ],
    'altered, with a new digest': [
      ({ signer }) => signed(signer, OBSERVE, 9, { digest: EMPTY_BUNDLE.digest }),
      'its signature is for another bundle',
    ],
    'signed by a stranger': [
      async ({ app }) => signed(await signerOf(await generatePrivateKey(), app.verifier.audience), OBSERVE, 9),
      'not an enrolled key',
    ],
    'signed for another deployment': [({ signer }) => signed(signer, OBSERVE, 9, { aud: 'staging' }), '"aud"'],
    'signed as a grant': [
      async (sidecar) => ({
        ...bundleJson(OBSERVE),
        signature: await sidecar.signGrant({ version: 9, digest: OBSERVE.digest }),
      }),
      '"typ"',
    ],
    older: [({ signer }) => signed(signer, OBSERVE, 1), 'version 2 is active'],
    'of the same version': [({ signer }) => signed(signer, OBSERVE, 2), 'version 2 is active'],
    'with broken Wasm': [
      ({ signer }) => signed(signer, withWasm(FROZEN.content.rules.wasm.slice(0, 4000)), 9),
      'its Wasm does not load',
    ],
    'with the Wasm of something else': [
      ({ signer }) => signed(signer, withWasm(bundleWith().wasm), 9),
      'it has no entrypoint',
    ],
    'of a later format': [() => ({ ...bundleJson(OBSERVE), format: 2 }), 'reads only format 1'],
  };

  test.each(Object.entries(REFUSED))('%s', async (_, [make, why]) => {
    const { sidecar } = await sidecarAtNight();
    const active = await push(sidecar, FROZEN);
    const { status, body } = await sidecar.admin.post('/v1/policy').send(await make(sidecar));
    expect([400, 409]).toContain(status);
    expect(body.detail).toContain(why);
    for (const step of [() => {}, () => sidecar.restart()]) {
      await step();
      expect(await outsideMail(sidecar)).toMatchObject({ policy: active.revision, reasons: [{ code: 'after_hours' }] });
    }
  });
});

test('a host may read the revision, and neither push nor read the rules', async () => {
  const { sidecar, active } = await sidecarAtNight();
  await sidecar.host.get('/v1/policy').expect(200, active);
  await sidecar.host.get('/v1/policy/versions/1').expect(403);
  await sidecar.host
    .post('/v1/policy')
    .send(await signed(sidecar.signer, OBSERVE, 2))
    .expect(403);
});

test('old content under a new version has its old revision, and every activation is on record', async () => {
  const { sidecar, active } = await sidecarAtNight();
  expect(await push(sidecar, EMPTY_BUNDLE)).toMatchObject({ version: 2, revision: active.base });
  expect(await push(sidecar, FROZEN)).toMatchObject({ version: 3, revision: active.revision });
  const { items: records } = await listAuditRecords(
    sidecar.app,
    { agents: Agents.all, type: ['policy_activated'] },
    { limit: 9 },
  );
  expect(records.map(({ version, revision }) => [version, revision])).toEqual([
    [3, active.revision],
    [2, active.base],
    [1, active.revision],
  ]);
});

test('of two bundles that race for one version, one wins', async () => {
  const sidecar = await startSidecar();
  const replica = await startSidecar({ replicaOf: sidecar });
  const bundles = [await signed(sidecar.signer, OBSERVE, 1), await signed(sidecar.signer, FROZEN, 1)];
  const answers = await Promise.all(
    [sidecar, replica].map(({ admin }, n) => admin.post('/v1/policy').send(bundles[n])),
  );
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect(await statusOf(replica)).toEqual(await statusOf(sidecar));
});

test("an upgrade keeps the user's rules, takes the new base, and changes the revision", async () => {
  const { sidecar, active } = await sidecarAtNight();
  const upgraded = bundleWith({ ...TOOLS, peek: { effect: 'read' } }, { instruction_files: ['NEW.md'] });
  sidecar.settings.bundle = { ...upgraded, revision: 'the next release' };
  await sidecar.restart();

  const answer = await outsideMail(sidecar);
  expect(codesOf(answer)).toEqual(['after_hours']);
  expect(answer.policy).not.toBe(active.revision);
  expect((await sidecar.check('peek', {}, { role: 'clerk' })).allow).toBe(true);
  for (const path of ['/w/NEW.md', '/w/RULES.md']) {
    expect(codesOf(await sidecar.check('write_file', { path }))).toContain('instruction_file');
  }
});

test("the user's rules outlive the key that signed them", async () => {
  const { sidecar } = await sidecarAtNight();
  await sidecar.app.store.write([query((db) => db.updateTable('keys').set({ revoked_at: 1 }))]);
  await sidecar.restart();
  expect(codesOf(await outsideMail(sidecar))).toContain('after_hours');
});

test.each([
  ['damaged', (db) => db.updateTable('policy_bundles').set({ bundle: '{' })],
  ['swapped', (db) => db.updateTable('policy_bundles').set({ bundle: JSON.stringify(bundleJson(OBSERVE)) })],
  ['lost', (db) => db.deleteFrom('policy_bundles')],
])('a stored bundle that is %s refuses every call, until it is pushed again', async (_, damage) => {
  const { sidecar } = await sidecarAtNight();
  await sidecar.app.store.write([query(damage)]);
  await sidecar.restart();
  const insideMail = () => sidecar.check('send_email', { to: 'ann@acme.example' });
  const refused = await insideMail();
  expect([refused.allow, codesOf(refused)]).toEqual([false, expect.arrayContaining(['policy_error'])]);
  expect((await statusOf(sidecar)).fault).toContain('version 1 cannot be loaded');

  await push(sidecar, FROZEN);
  await sidecar.restart();
  expect((await insideMail()).allow).toBe(true);
});

test('observe mode records a refusal and lets the call run', async () => {
  const sidecar = await startSidecar();
  await push(sidecar, OBSERVE);
  const answer = await outsideMail(sidecar);
  expect(answer).toMatchObject({ allow: true, enforced: false, decision: 'ask' });
  expect(await sidecar.app.audit.decision(answer.id, Agents.all)).toMatchObject({ enforced: false, decision: 'ask' });
});

test('100 swaps under load lose no request and mislabel no decision', async () => {
  const { sidecar, active } = await sidecarAtNight();
  const replica = await startSidecar({ replicaOf: sidecar });
  const invoice = (on) => on.check('send_invoice', { customer: 'kim@client.example' });
  // The two differ in their Rego and in their declarations, so a mix of them would show as well.
  const other = bundleOf({ tools: { send_invoice: { effect: 'send', params: { customer: 'id:person' } } } });
  const codes = { [active.revision]: ['after_hours'], [(await push(sidecar, other)).revision]: ['not_granted'] };

  const answers = [];
  let isSwapping = true;
  const load = Array.from({ length: 8 }, async (_, n) => {
    while (isSwapping) answers.push(await invoice(n % 2 ? sidecar : replica));
  });
  try {
    for (let swap = 0; swap < 100; swap++) {
      const { revision } = await push(sidecar, swap % 2 ? other : FROZEN);
      expect((await invoice(replica)).policy).toBe(revision);
    }
  } finally {
    isSwapping = false;
    await Promise.all(load);
  }

  expect(new Set(answers.map(({ policy }) => policy)).size).toBe(2);
  expect(answers.map(codesOf)).toEqual(answers.map(({ policy }) => codes[policy]));
  const records = await sidecar.app.audit.records(answers.map(({ id }) => id));
  expect(records.map(({ policy }) => policy)).toEqual(answers.map(({ policy }) => policy));
});
