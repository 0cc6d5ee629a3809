import fc from 'fast-check';
import { expect, test } from 'vitest';
import { recordHandoffs, withoutHandoffs } from '../../src/origins/handoffs.js';
import { startSidecar } from '../support/sidecar.js';
import { ANN, EVE } from './support.js';

test('a handoff is found whatever surrounds it, only by its own agent, and the rest of the prompt stays', async () => {
  const { store } = (await startSidecar()).app;
  const words = fc.array(fc.constantFrom('mail', 'Ünï', '报告', 'a&b', '--', '42'), { maxLength: 5 });
  const frame = fc.constantFrom(
    (text) => text,
    (text) => `Task:"${text.toUpperCase()}"`,
    (text) => JSON.stringify(text.replaceAll(' ', '\n')),
    (text) => `<p>${text.replaceAll('&', '&amp;')}</p>`,
  );
  let agents = 0;
  const property = fc.asyncProperty(words, words, frame, async (before, after, framed) => {
    const [agent, text] = [`agent-${++agents}`, [...before, EVE, ...after].join(' ')];
    await recordHandoffs(store, agent, [text]);
    const prompt = `Copy ${ANN} on ${framed(text)}`;
    const own = await withoutHandoffs(store, agent, prompt);
    expect([own.includes(ANN), own.toLowerCase().includes(EVE)]).toEqual([true, false]);
    expect(await withoutHandoffs(store, 'another', prompt)).toBe(prompt);
  });
  await fc.assert(property, { seed: 1 });
});

test('leaving a handoff out never makes a new address', async () => {
  const { store } = (await startSidecar()).app;
  await recordHandoffs(store, 'default', ['jo']);
  expect(await withoutHandoffs(store, 'default', `Mail jo.${ANN} now`)).toBe('Mail […] now');
});
