import { expect, onTestFinished, test } from 'vitest';
import { recordHostAnswer } from '../../src/gate/host-answer.js';
import { lengthOf, unreadSpans } from '../../src/log/spans.js';
import { AuditIndex } from '../../src/review/audit-index.js';
import { summarize } from '../../src/review/summary.js';
import { startBackground } from '../../src/server/jobs/background.js';
import { Agents } from '../../src/util/agents.js';
import { startSidecar } from '../support/sidecar.js';
import { read } from './support.js';

const lagOf = async ({ app }) => lengthOf(await unreadSpans(app.store, 'index', Agents.all));
const burst = ({ app }, count, agents) =>
  Promise.all(
    Array.from({ length: count }, (_, n) =>
      app.gate.check({ agent: `agent-${n % agents}`, session: 's', tool: 'ping', args: { n } }),
    ),
  );

test('the index catches up while many agents keep the sidecar busy', async () => {
  const sidecar = await startSidecar();
  await burst(sidecar, 2000, 40);
  onTestFinished(startBackground(sidecar.app, sidecar.settings.log));
  let [rounds, lag] = [0, await lagOf(sidecar)];
  for (; lag > 1000 && rounds < 40; rounds++) {
    await burst(sidecar, 80, 40);
    lag = await lagOf(sidecar);
  }
  expect(lag).toBeLessThanOrEqual(1000);
});

test('two sidecars that index at once count each call once, for its own agent', async () => {
  const sidecar = await startSidecar();
  await burst(sidecar, 900, 3);
  await Promise.all([sidecar.app.auditIndex, new AuditIndex(sidecar.app.store)].map((it) => it.catchUp(Agents.all)));
  for (const agent of ['agent-0', 'agent-1', 'agent-2']) {
    const { allow, ask, deny } = await summarize(sidecar.app, { agents: Agents.only(agent) });
    expect(allow + ask + deny).toBe(300);
  }
});

test('whether an answered call ran is told with no indexing, and the same after it', async () => {
  const sidecar = await startSidecar();
  const asks = [await sidecar.check('share', { n: 1 }), await sidecar.check('share', { n: 2 })];
  for (const [index, outcome] of ['yes', 'no'].entries())
    await recordHostAnswer(sidecar.app, await sidecar.app.audit.decision(asks[index].id, Agents.all), outcome);
  const ran = () => Promise.all(asks.map(async ({ id }) => (await read(sidecar, `decisions/${id}`)).ran));
  const lag = await lagOf(sidecar);
  expect([await ran(), await lagOf(sidecar)]).toEqual([[true, false], lag]);
  await sidecar.app.auditIndex.catchUp(Agents.all);
  expect(await ran()).toEqual([true, false]);
});
