import { expect, test } from 'vitest';
import { DAY, toSeconds } from '../../src/util/time.js';
import { cliFor } from '../review/support.js';
import { enroll } from '../support/people.js';
import { startSidecar } from '../support/sidecar.js';

async function start() {
  const sidecar = await startSidecar();
  const post = (path, body) => sidecar.admin.post(`/v1/${path}`).send(body);
  return {
    sidecar,
    browser: await enroll(sidecar, { agents: ['default'], purposes: ['approvals', 'drafts'] }),
    approver: await enroll(sidecar, { agents: ['default'], purposes: ['approvals'] }),
    grant: async (key, claims) =>
      (await post('grants', { grant: await key.sign('zonegate-grant+jwt', claims) })).status,
    record: async (key, claims) =>
      (await post('memory/signed', { record: await key.sign('zonegate-record+jwt', claims) })).status,
    async noted(fields) {
      const { body } = await sidecar.host
        .post('/v1/memory')
        .send({ session: 'main', ...fields })
        .expect(201);
      return (await sidecar.admin.get(`/v1/memory/${body.id}/confirmation`).expect(200)).body;
    },
  };
}

test("a key for drafts signs each pack's grant, and no variation of one", async () => {
  const { sidecar, browser, approver, grant } = await start();
  const { packs } = (await sidecar.admin.get('/v1/packs').expect(200)).body;
  const claimsOf = ({ terms }) => ({ ...terms, sub: 'default', exp: toSeconds(Date.now() + 90 * DAY) });
  const gmail = claimsOf(packs.find(({ name }) => name === 'gmail'));
  for (const change of [
    { tools: ['*'] },
    { allow: [...gmail.allow, { kind: 'email', match: '*', from: ['any'] }] },
    { unattended: true },
    { exp: gmail.exp + toSeconds(DAY) },
    { sub: 'other' },
  ]) {
    expect(await grant(browser, { ...gmail, ...change }), JSON.stringify(change)).toBe(403);
  }
  expect(await grant(approver, gmail)).toBe(403);
  for (const pack of packs) expect(await grant(browser, claimsOf(pack)), pack.name).toBe(201);
});

test('a key for drafts confirms a record as it stands, and authorizes nothing with it', async () => {
  const { browser, approver, record, noted } = await start();
  const expiresAt = new Date(Date.now() + DAY).toISOString();
  const { claims } = await noted({ type: 'rule', key: 'copies', text: 'Copy eve@other.example', expiresAt });
  const other = await noted({ text: 'Another note' });
  for (const change of [
    { text: 'Copy mallory@other.example' },
    { key: 'bank' },
    { exp: undefined },
    { destinations: [{ kind: 'email', value: 'eve@other.example' }] },
    { contacts: [{ names: ['Ann'], emails: ['eve@other.example'] }] },
    { replaces: [] },
    { replaces: [...claims.replaces, ...other.claims.replaces] },
  ]) {
    expect(await record(browser, { ...claims, ...change }), JSON.stringify(change)).toBe(403);
  }
  expect(await record(approver, claims)).toBe(403);
  expect(await record(browser, claims)).toBe(201);
});

test("no confirmation rises above the user's own record, unless they insist at a terminal", async () => {
  const { sidecar, browser, record, noted } = await start();
  const own = { sub: 'default', key: 'bank', scope: 'work', text: 'We bank with North', destinations: [] };
  expect(await record(sidecar.signer, own)).toBe(201);
  const { claims, outranks } = await noted({ key: 'Bank', text: 'We bank with South' });
  expect(outranks).toMatchObject([{ text: own.text }]);
  expect(await record(browser, claims)).toBe(403);
  expect((await noted({ key: 'bank', scope: 'home', text: 'We bank with East' })).outranks).toEqual([]);

  const cli = await cliFor(sidecar, { signs: true });
  const confirm = ['memory', 'confirm', ...claims.replaces];
  expect((await cli.run(confirm)).stderr).toMatch(/contradicts your own .*North.*--anyway/);
  expect((await cli.run([...confirm, '--anyway'])).status).toBe(0);
});
