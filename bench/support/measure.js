import autocannon from 'autocannon';

export function percentile(values, share) {
  return Float64Array.from(values).sort()[Math.floor((values.length - 1) * share)];
}

/** Posts `bodies` in turn, for `seconds` or until `amount` are answered. Any failure stops the benchmark. */
export async function load({ url, path, token, bodies, finishWork }, { connections, seconds, amount }) {
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
  let clients = 0;
  const run = autocannon({
    url,
    connections,
    ...(amount ? { amount } : { duration: seconds }),
    // Each connection has its own share, or they would all send the same request at the same moment.
    setupClient(client) {
      const turn = clients++;
      const share = bodies.filter((_, index) => index % connections === turn);
      client.setRequests(share.map((body) => ({ method: 'POST', path, headers, body })));
    },
  });
  const latencies = [];
  const span = {};
  run.on('response', (_client, _status, _bytes, milliseconds) => {
    span.last = performance.now();
    span.first ??= span.last;
    latencies.push(milliseconds);
  });
  const { non2xx, errors } = await run;
  if (non2xx + errors > 0) throw new Error(`${url}: ${non2xx + errors} requests failed`);
  // Work that a server has put off must not be left to slow down the next one.
  const putOff = finishWork ? await timed(finishWork) : 0;
  const rateOver = (milliseconds) => (1000 * latencies.length) / milliseconds;
  return {
    rate: rateOver(span.last - span.first),
    rateWithPutOff: rateOver(span.last - span.first + putOff),
    p50: percentile(latencies, 0.5),
    p99: percentile(latencies, 0.99),
  };
}

/** Warms each server up, loads them by turns, and gives each one's median round. */
export async function sideBySide(servers, options, rounds = 3) {
  const runs = Object.fromEntries(Object.keys(servers).map((name) => [name, []]));
  for (const server of Object.values(servers)) await load(server, { connections: 32, seconds: 3 });
  for (let round = 0; round < rounds; round++) {
    for (const [name, server] of Object.entries(servers)) runs[name].push(await load(server, options));
  }
  const median = (results, field) =>
    percentile(
      results.map((result) => result[field]),
      0.5,
    );
  const medians = (results) =>
    Object.fromEntries(Object.keys(results[0]).map((field) => [field, median(results, field)]));
  return Object.fromEntries(Object.entries(runs).map(([name, results]) => [name, medians(results)]));
}

export async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Prints rows of numbers under a title, to three significant digits. */
export function show(title, rows) {
  const rounded = (row) =>
    Object.fromEntries(
      Object.entries(row).map(([name, value]) => [
        name,
        typeof value === 'number' ? Number(value.toPrecision(3)) : value,
      ]),
    );
  console.log(`\n${title}`);
  console.table(Object.fromEntries(Object.entries(rows).map(([name, row]) => [name, rounded(row)])));
}
