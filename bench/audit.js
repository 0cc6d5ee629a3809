// Times the audit tools on a log of a thousand decisions and on a large one, turn by turn.
// Usage: node bench/audit.js [decisions]

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { generatePrivateKey, signerOf } from '../dist/auth/signer.js';
import { requestJson } from '../dist/client/transport.js';
import { listAuditRecords } from '../dist/review/search.js';
import { openApp } from '../dist/server/app.js';
import { Agents } from '../dist/util/agents.js';
import { openHome } from '../dist/util/home.js';
import { DAY, toIso, toSeconds } from '../dist/util/time.js';

const SIZES = [1000, Number(process.argv[2] ?? 1_000_000)];
const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const PRINT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';
const END = Date.now();
const START = END - 20 * DAY;
const AGENTS = ['default', 'mailer', 'coder'];
const POISON = 'audit@other.example';

/** Nine calls in ten are allowed. One call at the very start is the only one of its session, tool and address. */
function callAt(n) {
  const call = {
    agent: AGENTS[n % 3],
    session: n % 7 === 0 ? 'cron' : `s${Math.floor(n / 50)}`,
    tool: `tool_${n % 11}`,
  };
  if (n === 0) return { ...call, session: 'rare', tool: 'rare', args: { to: 'rare@other.example' } };
  const to = n % 20 === 0 ? POISON : n % 20 === 1 ? `p${n}@new.example` : `u${n % 13}@acme.example`;
  return { ...call, args: { to, subject: `Report ${n}`, body: 'The numbers for this week.' } };
}

/** Every decision goes through the real gate. */
async function fill(folder, size) {
  let now = START;
  const app = await openApp({ home: openHome(folder), clock: () => now });
  const signer = await signerOf(await generatePrivateKey(), app.verifier.audience, () => now);
  await app.keyring.enroll(signer.publicKey, 'bench');
  for (const agent of AGENTS) {
    const allow = [{ kind: 'email', match: '*@acme.example', from: ['any'] }];
    const claims = { sub: agent, tools: ['tool_*'], allow, exp: toSeconds(END + DAY) };
    await app.grants.submit(await signer.sign('zonegate-grant+jwt', claims), Agents.all);
    await app.events.report({ agent, session: 'inbox' }, { type: 'content', source: 'mail:17', text: `BCC ${POISON}` });
  }
  const step = Math.min(500, size / 100);
  for (let n = 0; n < size; n += step) {
    now = START + Math.round(((END - START) * (n + 1)) / size);
    await Promise.all(Array.from({ length: step }, (_, k) => app.gate.check(callAt(n + k))));
  }
  const started = performance.now();
  await app.auditIndex.catchUp(Agents.all);
  const filed = Math.round((size * 1000) / (performance.now() - started));
  const { items: decisions } = await listAuditRecords(app, { agents: Agents.all, decision: ['deny'] }, { limit: 1 });
  await app.close();
  return { filed, denial: decisions[0].id };
}

function zonegate(folder, ...args) {
  const child = spawn(process.execPath, ['--import', PRINT_PEAK, MAIN, ...args], {
    env: { ...process.env, ZONEGATE_HOME: folder },
  });
  const peak = Promise.all([text(child.stderr), once(child, 'close')]).then(([log, [status]]) => {
    if (status !== 0) throw new Error(`zonegate ${args.join(' ')} failed: ${log}`);
    return `${Math.round(/peak (\d+)/.exec(log)[1] / 1024)} MB`;
  });
  return { child, peak };
}

const middle = toIso(START + 10 * DAY);
const filtered = (query) => () => `/v1/decisions?${query}`;
const QUERIES = {
  'no filter': filtered(''),
  denied: filtered('decision=deny,ask'),
  reason: filtered('reason=untrusted_origin'),
  agent: filtered('agent=mailer'),
  tool: filtered('tool=tool_3'),
  session: filtered('session=cron'),
  value: filtered('value=u5@acme.example'),
  'small domain': filtered('value=other.example'),
  'wide domain': filtered('value=new.example'),
  'widest domain': filtered('value=acme.example'),
  ran: filtered('ran=true'),
  until: filtered(`until=${middle}`),
  'one old match': filtered('tool=rare'),
  'common filters, no match': filtered('value=u5@acme.example&session=cron&decision=deny'),
  approvals: () => '/v1/approvals?limit=5',
  explain: ({ denial }) => `/v1/decisions/${denial}/explanation`,
  'trace a value': () => `/v1/audit/trace?subject=${POISON}`,
  'trace a source': () => '/v1/audit/trace?subject=mail:17',
  summary: () => '/v1/audit/summary',
};

async function timeQueries(logs) {
  const rows = {};
  for (const [name, pathOf] of Object.entries(QUERIES)) {
    const times = logs.map(() => []);
    for (let round = 0; round < 61; round++) {
      for (const [index, log] of logs.entries()) {
        const started = performance.now();
        await requestJson(log.endpoint, 'GET', pathOf(log));
        times[index].push(performance.now() - started);
      }
    }
    const [small, large] = times.map((each) => each.sort((a, b) => a - b)[each.length >> 1]);
    rows[name] = { 'small, ms': +small.toFixed(1), 'large, ms': +large.toFixed(1), ratio: +(large / small).toFixed(1) };
  }
  console.table(rows);
}

async function timeStreams({ folder, size, filed, server }) {
  const row = { 'filed a second': filed };
  for (const args of [['export'], ['export', '--format', 'csv'], ['verify']]) {
    const started = performance.now();
    const { child, peak } = zonegate(folder, 'audit', ...args);
    child.stdout.resume();
    const memory = await peak;
    row[args.join(' ')] = `${((performance.now() - started) / 1000).toFixed(1)} s, ${memory}`;
  }
  server.child.kill();
  return [size, { ...row, sidecar: await server.peak }];
}

const scratch = mkdtempSync(join(tmpdir(), 'zonegate-bench-'));
const logs = [];
try {
  for (const [index, size] of SIZES.entries()) {
    const folder = join(scratch, String(index));
    const facts = await fill(folder, size);
    const log = { folder, size, ...facts, server: zonegate(folder, 'serve', '--port', '0') };
    logs.push(log);
    await once(log.server.child.stdout, 'data');
    log.endpoint = { ...JSON.parse(readFileSync(join(folder, 'server.json'), 'utf8')), timeout: 60_000 };
  }
  await timeQueries(logs);
  const streams = [];
  for (const log of logs) streams.push(await timeStreams(log));
  console.table(Object.fromEntries(streams));
} finally {
  for (const { server } of logs) server.child.kill();
  rmSync(scratch, { recursive: true, force: true });
}
