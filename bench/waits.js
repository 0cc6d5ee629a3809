import { request } from 'node:http';
import { fileURLToPath } from 'node:url';
import { buildBundle } from '../dist/policy/authoring/build.js';
import { BUNDLE_TYPE } from '../dist/policy/user-bundle.js';
import { RESULTS } from './sizes.js';
import { percentile, show, timed } from './support/measure.js';
import { workspace } from './support/workload.js';
import { prepareStore, requests, startZonegate } from './support/zonegate.js';

const check = (tool, args) => ['/v1/check', { tool, args, cwd: workspace }];
const event = (fields) => ['/v1/events', fields];
const result = (value) => event({ type: 'tool_result', call: 'c', result: value });
const script = (lines) => Array.from({ length: lines }, (_, n) => `test ${n} -gt 1 && true`).join('\n');

const COMMAND = 'a command line of 2 MB';
const WRITE = 'a write of 3 MB';
const RESULT = 'a result of 15 MB, as JSON';
const RUNAWAY = 'a rule that runs away';

const LARGE = {
  [COMMAND]: () => check('exec', { command: script(80_000) }),
  [WRITE]: () => check('write_file', { path: 'notes.md', content: RESULTS.prose(3e6) }),
  'a mail of 3 MB': () => check('send_email', { to: 'ann0@acme.example', body: RESULTS.prose(3e6) }),
  'a user message of 1 MB': () => event({ type: 'user_message', text: RESULTS.prose(1e6) }),
  [RESULT]: () => result(RESULTS.JSON(15e6)),
  'a result of 15 MB, as text': () => result(RESULTS.prose(15e6)),
  'a result of 15 MB, as one word': () => result(RESULTS['one word'](15e6)),
  [RUNAWAY]: () => check('spin', {}),
};

/** The bodies are made ready first, so that this process does not hold up its own checks. */
function ready(name, session) {
  const [path, fields] = LARGE[name]();
  return { path, body: Buffer.from(JSON.stringify({ session, ...fields })) };
}

/** Gives the status. `fetch` would copy the body, and so hold up this process. */
function post({ url, token }, { path, body }) {
  return new Promise((resolve, reject) => {
    const options = { method: 'POST', headers: { authorization: `Bearer ${token}` } };
    request(url + path, options, (response) => resolve(response.resume().statusCode))
      .on('error', reject)
      .end(body);
  });
}

async function withRunawayRule(app, _, signer) {
  const bundle = await buildBundle(fileURLToPath(new URL('runaway', import.meta.url)));
  await app.policies.activate({
    ...bundle,
    signature: await signer.sign(BUNDLE_TYPE, { version: 1, digest: bundle.digest }),
  });
}

async function start(name, fill) {
  const zonegate = await startZonegate(await prepareStore(name, { fill }));
  const small = (n) => timed(() => zonegate.post('/v1/check', requests[n % requests.length]));
  for (let n = 0; n < 500; n++) await small(n);

  /** Sends `large` at once, and checks in another session until all have an answer. */
  async function beside(large) {
    const answers = [];
    const began = performance.now();
    const sent = large.map(async (each) => {
      const status = await post(zonegate, each).catch(() => 'no answer');
      answers.push({ status, took: performance.now() - began });
    });
    const waited = [];
    while (answers.length < sent.length) waited.push(await small(waited.length));
    const [answered, refused] = [[200], [413, 503]].map((codes) =>
      answers.filter(({ status }) => codes.includes(status)),
    );
    if (answered.length + refused.length < sent.length) throw new Error(`Failed: ${JSON.stringify(answers)}`);
    const slowest = (some) => Math.max(0, ...some.map(({ took }) => took));
    return {
      refused: refused.length,
      'last refusal, ms': slowest(refused),
      'last answer, ms': slowest(answered),
      "others' p50 ms": percentile(waited, 0.5),
      "others' slowest ms": percentile(waited, 1),
    };
  }
  return { ...zonegate, beside };
}

/** How long another session of the same agent waits for its checks while one large request is served. */
export async function waits() {
  const [zonegate, ruled] = [await start('waits'), await start('runaway', withRunawayRule)];
  const rows = {};
  for (const name of Object.keys(LARGE)) {
    const server = name === RUNAWAY ? ruled : zonegate;
    const { refused, 'last refusal, ms': _, ...row } = await server.beside([ready(name, 'large')]);
    if (refused) throw new Error(`The sidecar refused ${name}`);
    rows[name] = row;
  }
  show("Another session's wait", rows);
  await Promise.all([zonegate.stop(), ruled.stop()]);
}

/** The same for four of a kind at once, and then for all twelve. The peak of memory is that since the start. */
export async function crowd() {
  const zonegate = await start('crowd');
  const fours = [COMMAND, WRITE, RESULT].map((name) => [name, [1, 2, 3, 4].map((n) => ready(name, `large-${n}`))]);
  const rows = {};
  for (const [name, large] of [...fours, ['all twelve', fours.flatMap(([, four]) => four)]])
    rows[name] = { ...(await zonegate.beside(large)), 'peak MB': zonegate.peakMb() };
  show('Four large requests at once', rows);
  await zonegate.stop();
}
