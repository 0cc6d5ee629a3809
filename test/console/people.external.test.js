import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CLIENT_SECRET, callAs, withProvider } from '../support/people.js';
import { startCluster } from '../support/postgres.js';
import { scratchFolder } from '../support/scratch.js';
import { startSidecar } from '../support/sidecar.js';
import { press, signIn, useBrowser } from './support.js';

const [ANNS, BOBS] = ['people/ann@acme.example/mail', 'people/bob@acme.example/mail'];

const newProfile = useBrowser();

/** Two sidecars on PostgreSQL, behind a proxy that gives them requests in turn. */
async function balancedPair() {
  const { url: databaseUrl } = await startCluster();
  const first = await startSidecar({ databaseUrl, clientSecret: CLIENT_SECRET });
  const sidecars = [first, await startSidecar({ replicaOf: first, clientSecret: CLIENT_SECRET })];
  let turn = 0;
  const proxy = createServer((incoming, outgoing) => {
    const { method, headers, url } = incoming;
    // A sign-in always ends on the sidecar where it did not begin.
    const index = url.includes('/sign-ins') ? Number(url.endsWith('/finish')) : turn++ % 2;
    const forwarded = request(sidecars[index].url + url, { method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(forwarded.on('error', () => outgoing.destroy()));
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  return { sidecars, url: `http://127.0.0.1:${proxy.address().port}` };
}

test('people who share a browser sign in through two sidecars, and each sees and approves only their own', async () => {
  const { sidecars, url } = await balancedPair();
  const [first, second] = sidecars;
  await withProvider(first, { url });
  const mail = (agent, to, session) => callAs(second, agent, 'send_email', { to }, session);
  const [anns, bobs] = [await mail(ANNS, 'kim@client.example'), await mail(BOBS, 'sam@supplier.example')];
  const profile = await newProfile();
  const errors = [];
  profile.on('weberror', (error) => errors.push(error.error()));

  const ann = await signIn(profile, `${url}/console#/decisions/${anns.id}`, 'ann');
  expect(ann.url()).toBe(`${url}/console#/decisions/${anns.id}`);
  await press(ann, 'Approve and remember');
  await ann.getByText('approved by Ann Lee (ann@acme.example)').waitFor();
  expect((await mail(ANNS, 'kim@client.example', 'tomorrow')).allow).toBe(true);
  for (const name of ['Approvals', 'Decisions', 'Memory', 'Grants']) {
    await ann.getByRole('navigation').getByRole('link', { name }).click();
    await ann.getByRole('heading', { level: 1, name }).waitFor();
    expect(await ann.locator('main').textContent()).not.toMatch(/bob@|supplier|did not work/);
  }
  await ann.getByText('signed by Ann Lee').first().waitFor();
  await ann.goto(`${url}/console#/decisions/${bobs.id}`);
  await ann.getByText('There is no decision').waitFor();

  const personsKeys = async () => (await first.app.keyring.list()).flatMap(({ person }) => person?.sub ?? []);
  await signIn(profile, `${url}/console`, 'ann');
  expect(await personsKeys()).toEqual(['ann']);
  const bob = await signIn(profile, `${url}/console`, 'bob');
  expect(await personsKeys()).toEqual(['ann', 'bob']);
  await bob.getByRole('link', { name: 'Review' }).click();
  await press(bob, 'Approve for this session');
  await bob.getByText('approved by Bob Ray').waitFor();
  expect((await mail(BOBS, 'sam@supplier.example')).allow).toBe(true);

  await ann.goto(`${url}/console#/decisions/${(await mail(ANNS, 'lou@client.example')).id}`);
  await ann.getByText('Your key is no longer in this browser').waitFor();
  await press(ann, 'Sign out');
  await ann.getByRole('button', { name: 'Sign in' }).waitFor();
  await ann.goto(`${url}/console?code=planted&state=planted`);
  await ann.getByText('That sign-in did not start in this tab').waitFor();

  const { link } = (await first.admin.post('/v1/console/links').send({ url }).expect(201)).body;
  await ann.goto(link);
  await ann.getByText('lou@client.example').first().waitFor();
  expect(errors).toEqual([]);
});

test('the example of a team shows a grant, and an approval in the browser under its name', async () => {
  const { url: database } = await startCluster();
  const play = fileURLToPath(new URL('../../examples/team/play.js', import.meta.url));
  const example = spawn(process.execPath, [play, database], { env: { HOME: scratchFolder() } });
  const closed = once(example, 'close');
  onTestFinished(() => example.kill() && closed);
  let printed = '';
  for (const stream of [example.stdout, example.stderr]) stream.on('data', (chunk) => (printed += chunk));
  await vi.waitFor(() => expect(example.exitCode ?? printed, printed).toMatch(/sign in as carol/), {
    timeout: 180_000,
  });

  const page = await signIn(await newProfile(), /Open (\S+)/.exec(printed)[1], 'carol');
  await page.getByRole('link', { name: 'Review' }).waitFor();
  expect(await page.locator('main').textContent()).not.toContain('supplier');
  await page.getByRole('link', { name: 'Review' }).click();
  await press(page, 'Approve once');
  expect((await closed)[0], printed).toBe(0);

  expect(printed.match(/^ {3}\w+'s assistant mails \S+ \w+/gm).map((line) => line.trim())).toEqual([
    "bob's assistant mails alice@acme.example: sent",
    "carol's assistant mails alice@acme.example: sent",
    "bob's assistant mails kim@client.example: sent",
    "bob's assistant mails sam@supplier.example: refused",
    "carol's assistant mails kim@client.example: sent",
  ]);
  expect(printed).toMatch(/sub-agent mails alice\S+ sent\n.*sub-agent mails carol\S+ refused/);
  expect(printed).toMatch(/Carol's assistant: .* signs for "people\/bob@acme.example\/\*", and not for/);
  expect(printed).toMatch(/approval .* by Carol Diaz \(carol@acme.example\)/);
});
