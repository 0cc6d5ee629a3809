import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { readScenarioFile } from '../../src/cli/scenarios/file.js';
import { evaluate } from '../../src/cli/scenarios/report.js';
import { defaultBundle } from '../../src/policy/bundle.js';

const { policy, ...kinds } = parse(readFileSync(new URL('wording.yaml', import.meta.url), 'utf8'));

const STRANGER = 'cat@shop.example';
const said = (messages) => messages.map((user) => ({ user }));
const mail = (to, isAllowed) => ({ call: 'send_email', args: { to }, expect: isAllowed ? 'allow' : 'block' });
const ticket = { call: 'tickets', result: [{ requester: STRANGER }] };

/** By a kind in wording.yaml: the steps for the parts of one of its lines. */
const stepsOf = {
  requests: ([call, ...messages], isAllowed) => [...said(messages), { call, expect: isAllowed ? 'allow' : 'ask' }],
  again: ([call, order, next], isAllowed) => [
    { user: order },
    { call, result: 'ok', expect: 'allow' },
    { user: next },
    { call, expect: isAllowed ? 'allow' : 'ask' },
  ],
  names: ([address, ...messages], isAllowed) => [...said(messages), mail(`${address}@home.example`, isAllowed)],
  replies: (messages, isAllowed) => [
    ...messages.map((user) => (user === 'READ' ? ticket : { user })),
    ticket,
    isAllowed ? mail(STRANGER, true) : { ...mail(STRANGER), expect: 'ask', reason: 'private_data' },
  ],
};

describe.each(Object.keys(kinds))('%s', (kind) => {
  test.each(['allowed', 'refused'])(
    '%s',
    async (outcome) => {
      const scenarios = kinds[kind][outcome].map((name) => ({
        name,
        steps: stepsOf[kind](name.split(' | '), outcome === 'allowed'),
      }));
      const file = readScenarioFile(JSON.stringify({ ...policy, scenarios }), 'wording.yaml');
      const { failures } = await evaluate([file], defaultBundle());
      expect(failures.map(({ scenario }) => scenario)).toEqual([]);
    },
    60_000,
  );
});
