import { trace } from '@opentelemetry/api';
import { NodeTracerProvider } from '@opentelemetry/sdk-trace-node';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Agents } from '../../src/util/agents.js';
import { mailSidecar } from '../adapters/support.js';

const GIVEN = '00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01';

test('a check is recorded under the trace that is given, active or inherited', async () => {
  const { sidecar, zonegate } = await mailSidecar();
  const traceOf = async (options) => {
    const { id } = await zonegate.session('main').check('share', {}, options);
    return (await sidecar.app.audit.decision(id, Agents.all)).traceparent;
  };
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv('TRACEPARENT', 'no\nheader');
  expect([await traceOf(), await traceOf({ traceparent: GIVEN })]).toEqual([undefined, GIVEN]);
  vi.stubEnv('TRACEPARENT', GIVEN);
  expect(await traceOf()).toBe(GIVEN);

  new NodeTracerProvider().register();
  const inSpan = () =>
    trace.getTracer('host').startActiveSpan('tool', async (span) => {
      const { traceId, spanId } = span.spanContext();
      expect(await traceOf()).toBe(`00-${traceId}-${spanId}-01`);
    });
  await Promise.all([inSpan(), inSpan()]);
});
