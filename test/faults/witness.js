import { setTimeout as sleep } from 'node:timers/promises';
import { expect, vi } from 'vitest';
import { requestJson } from '../../src/client/transport.js';
import { cliIn } from '../support/cli.js';

const USES = 300;
const PATIENCE = 20_000;

/** A sidecar process with one unlimited and one counted grant, and a host that remembers every allow that it got. */
export async function startWitnessed(databaseUrl = '') {
  const cli = cliIn(undefined, { ZONEGATE_DATABASE_URL: databaseUrl, ZONEGATE_LOG_LEVEL: 'silent' });
  let server = await cli.serve();
  const token = await cli.output('token', 'create');
  await cli.output('grant', '--tool', 'free');
  const counted = await cli.output('grant', '--tool', 'counted', '--uses', String(USES));
  const allowed = new Set();
  let calls = 0;
  const request = (...args) => requestJson({ url: server.url, token, timeout: PATIENCE }, ...args);

  /** Gives the decision, or the code of the error. */
  async function check(tool = 'free') {
    try {
      const { id, decision } = await request('POST', '/v1/check', { session: 's', tool, args: { n: calls++ } });
      if (decision === 'allow') allowed.add(id);
      return decision;
    } catch (error) {
      expect(error.message, 'a refusal, and not a hang').not.toContain(`within ${PATIENCE} ms`);
      return error.code;
    }
  }

  return {
    cli,
    check,
    get server() {
      return server;
    },
    async killAndRestart() {
      server.child.kill('SIGKILL');
      await server.closed;
      server = await cli.serve();
    },
    async underLoad(fault) {
      let isOver = false;
      const hosts = Array.from({ length: 8 }, async () => {
        while (!isOver) if ((await check(calls % 20 ? 'free' : 'counted')) === 'unreachable') await sleep(50);
      });
      await fault().finally(() => {
        isOver = true;
      });
      await Promise.all(hosts);
    },
    async expectRecovery() {
      await vi.waitFor(async () => expect(await check()).toBe('allow'), { timeout: PATIENCE, interval: 100 });
      const recorded = [];
      for (let next = ''; next !== undefined; ) {
        const page = await request('GET', `/v1/decisions?decision=allow&limit=1000${next && `&before=${next}`}`);
        recorded.push(...page.decisions);
        ({ next } = page);
      }
      const ids = new Set(recorded.map(({ id }) => id));
      expect(
        [...allowed].filter((id) => !ids.has(id)),
        'allows with no audit record',
      ).toEqual([]);
      const { spent } = (await request('GET', '/v1/grants?all=true')).grants.find(({ id }) => id === counted);
      expect(recorded.filter(({ tool }) => tool === 'counted')).toHaveLength(spent);
      expect(spent).toBeLessThanOrEqual(USES);
      await cli.output('audit', 'verify');
    },
  };
}
