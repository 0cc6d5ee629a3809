import { openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { dataOf } from '../dist/policy/site.js';
import { openApp } from '../dist/server/app.js';
import { show, sideBySide } from './support/measure.js';
import { scratch, startServer } from './support/processes.js';
import { grants } from './support/workload.js';
import { prepareStore, requests, startZonegate } from './support/zonegate.js';

const REGO = fileURLToPath(new URL('../policies/zonegate', import.meta.url));
const LEAN = fileURLToPath(new URL('lean.rego', import.meta.url));
const ECHO = `require('node:http').createServer((request, response) => {
  let text = '';
  request.on('data', (chunk) => { text += chunk; }).on('end', () => response.end(JSON.stringify(JSON.parse(text || '{}'))));
}).listen(process.argv[1], '127.0.0.1')`;

/** What Zonegate hands to its engine for each request, so that OPA can be given the same ready-made. */
async function recordQuestions() {
  const app = await openApp(await prepareStore('questions'));
  const { engine } = app.policies.current;
  const query = engine.query.bind(engine);
  const inputs = [];
  engine.query = (entrypoint, input) => {
    inputs.push(input);
    return query(entrypoint, input);
  };
  const outcomes = [];
  for (const request of requests) outcomes.push((await app.gate.check({ ...request, agent: 'default' })).decision);
  await app.close();
  const leanInputs = inputs.map(({ targets }, index) => ({
    tool: requests[index].tool,
    targets: targets.map(({ kind, value, origins }) => ({ kind, value, origins })),
  }));
  return {
    same: { name: 'zonegate', rego: REGO, data: dataOf(app.policies.base, app.policies.site), inputs, outcomes },
    lean: { name: 'lean', rego: LEAN, data: { grants }, inputs: leanInputs, outcomes },
  };
}

async function startOpa({ name, rego, data, inputs, outcomes }, logs) {
  const path = `/v1/data/${name}/decision`;
  const bodies = inputs.map((input) => JSON.stringify({ input }));
  const dataFile = join(scratch, `${name}.json`);
  writeFileSync(dataFile, JSON.stringify(data));
  const flags = [
    '--skip-version-check',
    '--log-level=error',
    '--ignore=*_test.rego',
    `--set=decision_logs.console=${logs}`,
  ];
  const argsFor = (port) => ['run', '--server', `--addr=127.0.0.1:${port}`, ...flags, rego, dataFile];
  const stderr = openSync(join(scratch, `opa-${name}-${logs}.log`), 'w');
  const server = await startServer(process.env.ZONEGATE_OPA ?? 'opa', argsFor, { readyPath: '/health', stderr });
  for (const [index, body] of bodies.slice(0, 200).entries()) {
    const { result } = await (await fetch(server.url + path, { method: 'POST', body })).json();
    if (result?.outcome !== outcomes[index]) throw new Error(`OPA decides request ${index} otherwise than Zonegate`);
  }
  return { ...server, path, bodies };
}

export async function againstOpa() {
  const { same, lean } = await recordQuestions();
  const zonegate = await startZonegate(await prepareStore('against-opa'));
  const echo = await startServer(process.execPath, (port) => ['-e', ECHO, port], { readyPath: '/' });
  const servers = {
    Zonegate: zonegate,
    'OPA, decision logs on': await startOpa(same, true),
    'OPA, no logs': await startOpa(same, false),
    'OPA on a lean policy, decision logs on': await startOpa(lean, true),
    'node:http JSON echo': { ...echo, path: '/', bodies: zonegate.bodies },
  };
  const share = (outcome) =>
    `${Math.round((100 * same.outcomes.filter((other) => other === outcome).length) / requests.length)}% ${outcome}`;
  console.log(`${requests.length} distinct checks: ${['allow', 'ask', 'deny'].map(share).join(', ')}`);

  for (const [title, options] of [
    ['32 connections', { connections: 32, seconds: 5 }],
    ['One connection', { connections: 1, seconds: 2 }],
  ]) {
    const results = await sideBySide(servers, options);
    const rowOf = ({ rate, p50, p99 }) => ({
      'checks/s': rate,
      'p50 ms': p50,
      'p99 ms': p99,
      "Zonegate's rate ÷ this": results.Zonegate.rate / rate,
    });
    show(title, Object.fromEntries(Object.entries(results).map(([name, result]) => [name, rowOf(result)])));
    console.log(
      `Counting the search index that it builds afterwards, Zonegate does ${Math.round(results.Zonegate.rateWithPutOff)} checks/s.`,
    );
  }
  for (const server of Object.values(servers)) await server.stop();
}
