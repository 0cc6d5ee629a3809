// Times recall over HTTP on a small and a large store, by turns. Usage: node bench/memory-scale.js [records]
import { factsOf, load } from './memory-corpus.js';
import { percentile } from './support/measure.js';
import { prepareStore, startZonegate } from './support/zonegate.js';

const QUESTIONS = 500;
const sizes = [10_000, Number(process.argv[2] ?? 1_000_000)];

const sides = [];
for (const size of sizes) {
  const asked = [];
  function* sampled() {
    let count = 0;
    for (const fact of factsOf(size)) {
      if (count++ % Math.floor(size / QUESTIONS) === 0) asked.push(fact);
      yield fact;
    }
  }
  const store = await prepareStore(`memory-${size}`, { fill: (app) => load(app, sampled()) });
  sides.push({ size, asked, store, times: [], writes: [], found: 0 });
}
for (const side of sides) side.server = await startZonegate(side.store);

for (let n = 0; n < QUESTIONS; n++) {
  for (const side of sides) {
    const { id, question, text } = side.asked[n];
    const actor = { session: `s${n}`, role: 'assistant' };
    const began = performance.now();
    const { items } = await side.server.post('/v1/memory/recall', { ...actor, query: question });
    const recalled = performance.now();
    await side.server.post('/v1/memory', { ...actor, text: `Note ${n} on ${text.length}` });
    side.times.push(recalled - began);
    side.writes.push(performance.now() - recalled);
    if (items.some((item) => item.id === id)) side.found++;
  }
}

const rows = sides.map(({ size, times, writes, found, server }) => ({
  records: size,
  'recall p50 ms': +percentile(times, 0.5).toFixed(1),
  'recall p99 ms': +percentile(times, 0.99).toFixed(1),
  'answer found': `${((100 * found) / QUESTIONS).toFixed(1)}%`,
  'remember p50 ms': +percentile(writes, 0.5).toFixed(1),
  'resident MB': Math.round(server.residentMb()),
}));
console.table(rows);
console.log(`Ratio of the recall medians: ${(rows[1]['recall p50 ms'] / rows[0]['recall p50 ms']).toFixed(2)}`);
for (const { server } of sides) await server.stop();
