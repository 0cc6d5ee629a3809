import { RESULTS } from './sizes.js';
import { percentile, show, timed } from './support/measure.js';
import { workspace } from './support/workload.js';
import { prepareStore, requests, startZonegate } from './support/zonegate.js';

const check = (tool, args) => ['/v1/check', { tool, args, cwd: workspace }];
const event = (fields) => ['/v1/events', fields];
const script = (lines) => Array.from({ length: lines }, (_, n) => `test ${n} -gt 1 && true`).join('\n');

const LARGE = {
  'a command line of 2 MB': () => check('exec', { command: script(90_000) }),
  'a write of 3 MB': () => check('write_file', { path: 'notes.md', content: RESULTS.prose(3e6) }),
  'a mail of 3 MB': () => check('send_email', { to: 'ann0@acme.example', body: RESULTS.prose(3e6) }),
  'a user message of 1 MB': () => event({ type: 'user_message', text: RESULTS.prose(1e6) }),
  'a result of 15 MB, as JSON': () => event({ type: 'tool_result', call: 'c', result: RESULTS.JSON(15e6) }),
  'a result of 15 MB, as text': () => event({ type: 'tool_result', call: 'c', result: RESULTS.prose(15e6) }),
};

/** How long another session of the same agent waits for its checks while one large request is served. */
export async function waits() {
  const zonegate = await startZonegate(await prepareStore('waits'));
  const small = (n) => timed(() => zonegate.post('/v1/check', requests[n % requests.length]));
  for (let n = 0; n < 1000; n++) await small(n);
  const rows = {};
  for (const [name, make] of Object.entries(LARGE)) {
    const [path, fields] = make();
    // It is made ready first, so that this process does not hold up its own checks.
    const body = Buffer.from(JSON.stringify({ session: 'large', ...fields }));
    const headers = { authorization: `Bearer ${zonegate.token}` };
    let took;
    const large = timed(async () => {
      const response = await fetch(zonegate.url + path, { method: 'POST', headers, body });
      if (!response.ok) throw new Error(`${name}: ${await response.text()}`);
    }).then((milliseconds) => {
      took = milliseconds;
    });
    const waited = [];
    while (took === undefined) waited.push(await small(waited.length));
    await large;
    rows[name] = {
      'it takes, ms': took,
      "others' p50 ms": percentile(waited, 0.5),
      "others' slowest ms": percentile(waited, 1),
    };
  }
  show("Another session's wait", rows);
  await zonegate.stop();
}
