import supertest from 'supertest';
import { expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../src/util/time.js';
import { cliIn } from '../support/cli.js';
import { startSidecar } from '../support/sidecar.js';

async function secretOf(sidecar, more) {
  const { body } = await sidecar.admin
    .post('/v1/console/links')
    .send({ url: sidecar.url, ...more })
    .expect(201);
  return body.link.split('#link=')[1];
}
const redeem = (sidecar, link, headers = { origin: sidecar.url }) =>
  supertest(sidecar.url).post('/v1/console/sessions').set(headers).send({ link });

test('a link opens one session of eight hours, within five minutes', async () => {
  const sidecar = await startSidecar();
  const [link, late] = [await secretOf(sidecar), await secretOf(sidecar)];
  const answers = await Promise.all([redeem(sidecar, link), redeem(sidecar, link)]);
  expect(answers.map(({ status }) => status).sort()).toEqual([201, 401]);
  const browser = sidecar.as(answers.find(({ status }) => status === 201).body.token);
  sidecar.time.offset += 5 * MINUTE;
  await redeem(sidecar, late).expect(401);
  await browser.get('/v1/approvals').expect(200);
  sidecar.time.offset += 8 * HOUR;
  await browser.get('/v1/approvals').expect(401);
});

test('a read-only link can change nothing, and a host can make no link', async () => {
  const sidecar = await startSidecar();
  const { id } = await sidecar.check('share', {});
  const { body } = await redeem(sidecar, await secretOf(sidecar, { readOnly: true })).expect(201);
  await sidecar.as(body.token).post(`/v1/approvals/${id}/rejection`).expect(403);
  await sidecar.host.post('/v1/console/links').send({ url: sidecar.url }).expect(403);
});

test('another Origin is refused, and so is another Host until a link is made for it', async () => {
  const sidecar = await startSidecar();
  const page = () => supertest(sidecar.url).get('/console').set('host', 'gate.example');
  const proxied = { host: 'gate.example', origin: 'https://gate.example' };
  const link = await secretOf(sidecar);
  await page().expect(403);
  for (const headers of [{}, { origin: 'null' }, { origin: 'http://127.0.0.1:1' }, proxied]) {
    await redeem(sidecar, link, headers).expect(403);
  }
  const remote = await secretOf(sidecar, { url: 'https://gate.example' });
  await page().expect(200);
  await redeem(sidecar, link, proxied).expect(401);
  await redeem(sidecar, remote, proxied).expect(201);
});

test('the console serves its own files under a strict policy, and no others', async () => {
  const { url } = await startSidecar();
  for (const path of ['/console', '/console/main.js', '/console/base.css']) {
    await supertest(url)
      .get(path)
      .expect(200)
      .expect('content-security-policy', /^default-src 'none'; script-src 'self';/);
  }
  for (const name of ['..%2Flinks.js', 'main.d.ts', 'absent.js'])
    await supertest(url).get(`/console/${name}`).expect(404);
});

test('the command says what to do when no sidecar runs', async () => {
  expect(await cliIn().run(['console'])).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('zonegate serve'),
  });
});
