import { expect, test, vi } from 'vitest';
import { Agents } from '../../src/util/agents.js';
import { startMemory } from '../memory/support.js';
import { bundleOf, push } from '../policy/support.js';
import { bundleWith, codesOf, startSidecar, TOOLS } from '../support/sidecar.js';

const EVE = 'eve@other.example';
const GRANT = { tools: ['read_inbox', 'search_contacts', 'send_email'], allow: [{ kind: 'email', match: '*' }] };
const bundle = bundleWith({ ...TOOLS, read_inbox: { effect: 'read' } });

async function originsOfEve(sidecar) {
  const { id } = await sidecar.check('send_email', { to: EVE });
  return (await sidecar.app.audit.decision(id, Agents.all)).targets[0].origins;
}

const REUSES = {
  'a refused call between': async (check) => {
    for (const tool of ['read_inbox', 'refused', 'search_contacts']) await check(tool);
  },
  'a long wait between': async (check, sidecar) => {
    await check('read_inbox');
    sidecar.time.offset += 30 * 60_000;
    await check('search_contacts');
  },
  "another call's result between": async (check, sidecar) => {
    for (const tool of ['read_inbox', 'search_contacts']) await check(tool);
    await sidecar.report({ type: 'tool_result', call: 'c', result: [] });
    await check('search_contacts');
  },
  'the first checked twice, with one result so far': async (check, sidecar) => {
    for (const _ of [1, 2]) await check('read_inbox');
    await sidecar.report({ type: 'tool_result', call: 'c', result: [] });
    await check('search_contacts');
  },
  'a late yes to the first': async (check, sidecar) => {
    const { id } = await check('refused');
    await check('search_contacts');
    await sidecar.host.post(`/v1/decisions/${id}/answer`).send({ approved: true }).expect(204);
  },
};

test.each(Object.keys(REUSES))('a result under an id that two running calls share is not trusted: %s', async (name) => {
  const sidecar = await startSidecar({ bundle });
  await sidecar.grant(GRANT);
  await sidecar.report({ type: 'user_message', text: 'Mail Eve' });
  await REUSES[name]((tool) => sidecar.check(tool, {}, { call: 'c' }), sidecar);
  await sidecar.report({ type: 'tool_result', call: 'c', result: { email: EVE } });
  expect(await originsOfEve(sidecar)).toEqual(['untrusted']);
});

test('an id can be used again once its call has ended, or if that was refused', async () => {
  const sidecar = await startSidecar({ bundle });
  await sidecar.grant(GRANT);
  await sidecar.report({ type: 'user_message', text: 'Mail Eve' });
  await sidecar.check('read_inbox', {}, { call: 'c' });
  await sidecar.report({ type: 'tool_result', call: 'c', result: [] });
  for (const tool of ['refused', 'search_contacts']) await sidecar.check(tool, {}, { call: 'c' });
  await sidecar.report({ type: 'tool_result', call: 'c', result: { email: EVE } });
  expect(await originsOfEve(sidecar)).toEqual(['trusted']);
});

test('a replica labels a result by the newest policy', async () => {
  const sidecar = await startSidecar();
  const replica = await startSidecar({ replicaOf: sidecar });
  await sidecar.grant(GRANT);
  await sidecar.report({ type: 'user_message', text: 'Mail Eve' });
  const { call } = await replica.check('search_contacts', {});
  await push(sidecar, bundleOf({ tools: { search_contacts: { effect: 'read' } } }));
  await replica.report({ type: 'tool_result', call, result: { email: EVE } });
  expect(await originsOfEve(sidecar)).toEqual(['untrusted']);
});

test.each([1, 2])('a note and its origin are stored together, even if write %i fails', async (failing) => {
  const { sidecar } = await startMemory();
  const { store } = sidecar.app;
  const write = store.write.bind(store);
  let writes = 0;
  const spy = vi.spyOn(store, 'write');
  spy.mockImplementation((queries) => (++writes === failing ? Promise.reject(new Error('full')) : write(queries)));
  for (const _ of ['first try', 'retry'])
    await sidecar.host.post('/v1/memory').send({ session: 'a', text: `Copy ${EVE}` });
  spy.mockRestore();
  expect(codesOf(await sidecar.check('send_email', { to: EVE }))).toContain('untrusted_origin');
});
