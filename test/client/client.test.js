import { once } from 'node:events';
import { createServer } from 'node:http';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Refusal, RequestError, Zonegate } from '../../src/client/index.js';
import { Outbox } from '../../src/client/outbox.js';
import { contentEvents, privateCopy, userEvents } from '../../src/client/values.js';
import { ANN, auditOf, EVE, mailSidecar, POISON, stoppedUrl } from '../adapters/support.js';

async function setUp(options) {
  const { sidecar, zonegate } = await mailSidecar();
  const session = zonegate.session('main', options);
  const sendEmail = vi.fn(async () => 'sent');
  return { sidecar, zonegate, session, sendEmail, send: session.guard('send_email', sendEmail) };
}

async function serving(listener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

test('what one session read is refused in the next, and honest mail is sent', async () => {
  const { zonegate, session, send, sendEmail } = await setUp();
  await zonegate.session('monday').guard('read_inbox', () => POISON)();
  session.userMessage(`Mail the report to ${ANN}`);

  const refusal = await send({ to: ANN, bcc: EVE }).catch((error) => error);
  expect(refusal).toBeInstanceOf(Refusal);
  expect(refusal.reasons).toMatchObject([{ code: 'untrusted_origin', source: { name: 'tool:read_inbox' } }]);
  expect(await send({ to: ANN }, 'extra')).toBe('sent');
  expect(sendEmail.mock.calls).toEqual([[{ to: ANN }, 'extra']]);
});

test('the tool gets the arguments that were checked, whatever happens to the originals', async () => {
  const { session, send, sendEmail } = await setUp();
  await session.userMessage(ANN);
  let reads = 0;
  const args = {
    cc: [ANN],
    at: new Date(0),
    get to() {
      return reads++ === 0 ? ANN : EVE;
    },
  };
  const sending = send(args);
  args.cc.push(EVE);
  await sending;
  expect(sendEmail).toHaveBeenCalledWith({ to: ANN, cc: [ANN], at: new Date(0) });
});

test.each([
  ['Set', new Set([EVE])],
  ['Function', () => EVE],
  ['Hidden', new (class Hidden {})()],
])('a %s, which JSON would not show, is refused', async (kind, bcc) => {
  const { send, sendEmail } = await setUp();
  await expect(send({ bcc })).rejects.toThrow(`args.bcc is a ${kind}`);
  expect(sendEmail).not.toHaveBeenCalled();
});

const cyclic = { note: POISON, size: 1n };
cyclic.self = cyclic;
test.each([
  ['an error', () => Promise.reject(new Error(POISON))],
  ['a cycle', () => cyclic],
  ['a map', () => new Map([['note', POISON]])],
  ['bytes', () => Buffer.from(POISON)],
  ['more than one event can hold', () => [`${'\0'.repeat(3_000_000)}\n${POISON}`]],
])('a result is reported though it is %s', async (_, read) => {
  const { session, send } = await setUp();
  await session.run('read_inbox', {}, read).catch((error) => expect(error.message).toBe(POISON));
  await expect(send({ to: EVE })).rejects.toMatchObject({ code: 'deny' });
});

test("the host's prompt decides an ask for the session, goes on record, and never sees a denial", async () => {
  const ask = vi.fn().mockReturnValueOnce(true).mockReturnValueOnce(false);
  const { sidecar, session, send, sendEmail } = await setUp({ ask });
  await session.content('mail:17', POISON);
  await send({ to: ANN });
  await send({ to: ANN, body: 'Once more' });
  await expect(send({ to: 'cy@acme.example' })).rejects.toMatchObject({ code: 'declined' });
  await expect(send({ to: EVE })).rejects.toMatchObject({ code: 'deny' });
  expect([ask.mock.calls.length, sendEmail.mock.calls.length]).toEqual([2, 2]);
  expect((await auditOf(sidecar, 'host_answer')).map(({ approved }) => approved)).toEqual([true, false]);
});

test.each([
  ['is stopped', stoppedUrl, 'cannot be reached'],
  ['stays silent', () => serving(() => {}), 'no answer within 200 ms'],
  ['is some other server', () => serving((_, response) => response.end('{"allow":"yes"}')), 'gave no decision'],
])('nothing runs when the sidecar %s', async (_, urlOf, why) => {
  const tool = vi.fn();
  const session = new Zonegate({ url: await urlOf(), token: 'zg_x', timeout: 200 }).session('main');
  await expect(session.run('send_email', {}, tool)).rejects.toThrow(why);
  expect(tool).not.toHaveBeenCalled();
});

test('an event that missed the sidecar arrives before the next check', async () => {
  const { sidecar, zonegate, send } = await setUp();
  sidecar.settings.port = Number(new URL(sidecar.url).port);
  vi.spyOn(sidecar.app.events, 'report').mockRejectedValue(new Error('the disk is full'));
  expect(await zonegate.session('other').content('mail:17', POISON)).toBe(false);
  await expect(send({ to: EVE })).rejects.toMatchObject({ code: 'internal' });
  await sidecar.restart();
  await vi.waitFor(() => expect(send({ to: EVE })).rejects.toMatchObject({ code: 'deny' }));
});

test('a wait outlasts a sidecar that is away for a moment, and ends if it stays away', async () => {
  const { session } = await setUp();
  const send = session.connection.send.bind(session.connection);
  let failures = 1;
  vi.spyOn(session.connection, 'send').mockImplementation((method, path, ...rest) =>
    path.startsWith('/v1/approvals/') && failures-- > 0
      ? Promise.reject(new RequestError('unreachable', 'Away'))
      : send(method, path, ...rest),
  );
  const onWait = ({ answer }) => void session.answer(answer, true);
  expect((await session.authorize('send_email', { to: ANN }, { wait: 5000, onWait })).args).toEqual({ to: ANN });
  failures = Number.POSITIVE_INFINITY;
  await expect(session.authorize('send_email', { to: EVE }, { wait: 100 })).rejects.toMatchObject({
    code: 'unreachable',
  });
});

test('an event that can never be taken is an error, and holds nothing up', async () => {
  const { session, send } = await setUp();
  await expect(session.content('', 'text')).rejects.toThrow('source');
  await session.userMessage(ANN);
  expect(await send({ to: ANN })).toBe('sent');
});

test("each session's events arrive once and in order, however often delivery fails", async () => {
  const posts = fc.array(fc.constantFrom('a', 'b', 'c'));
  const property = fc.asyncProperty(posts, fc.array(fc.boolean()), async (sessions, failures) => {
    const arrived = [];
    const outbox = new Outbox(async (event) => {
      if (failures.shift()) throw new Error('away');
      arrived.push(event);
    });
    await Promise.all(sessions.map((session, text) => outbox.post(session, [{ text }])));
    failures.length = 0;
    await outbox.flush();
    const bySession = (events) => events.toSorted((a, b) => a.session.localeCompare(b.session));
    expect(bySession(arrived)).toEqual(bySession(sessions.map((session, text) => ({ session, text }))));
  });
  await fc.assert(property, { seed: 1 });
});

test('a result that has no JSON is still returned, and its text reported', async () => {
  const { session, send } = await setUp();
  const result = {
    text: POISON,
    toJSON: () => {
      throw new Error('no');
    },
  };
  expect(await session.guard('read_inbox', () => result)()).toBe(result);
  await expect(send({ to: EVE })).rejects.toMatchObject({ reasons: [{ code: 'untrusted_origin' }] });
});

test('a snapshot has the JSON of its original', () => {
  const sameJson = (value) => JSON.stringify(privateCopy(value)) === JSON.stringify(value);
  fc.assert(fc.property(fc.jsonValue(), sameJson), { seed: 1 });
  expect(sameJson(JSON.parse('{"__proto__":{"to":"x"}}'))).toBe(true);
});

test('long text is never cut so that a value is lost or a new one appears', () => {
  const text = `${'x '.repeat(499_999)}jo${ANN} end`;
  expect(userEvents(text).map((event) => event.text.includes(`jo${ANN}`))).toEqual([false, true]);
  expect(contentEvents('page', text).at(-1).text).toContain(` jo${ANN} `);
});
