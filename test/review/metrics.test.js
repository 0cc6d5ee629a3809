import { expect, test } from 'vitest';
import { startSidecar } from '../support/sidecar.js';
import { poisonedWeek } from './support.js';

test('metrics count decisions by outcome and reason, and name the policy', async () => {
  const sidecar = await startSidecar();
  const { denial } = await poisonedWeek(sidecar);
  const { text } = await sidecar.admin
    .get('/metrics')
    .expect(200)
    .expect('content-type', /text\/plain/);
  expect(text.split('\n')).toEqual(
    expect.arrayContaining([
      'zonegate_decisions_total{decision="allow",enforced="true"} 1',
      'zonegate_decisions_total{decision="ask",enforced="true"} 0',
      'zonegate_reasons_total{decision="deny",reason="untrusted_origin"} 1',
      'zonegate_check_duration_seconds_count 2',
      expect.stringContaining(`zonegate_policy_info{revision="${denial.policy}"`),
    ]),
  );
  await sidecar.host.get('/metrics').expect(403);
});
