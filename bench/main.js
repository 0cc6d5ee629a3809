import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { againstOpa } from './against-opa.js';
import { commands } from './commands.js';
import { confinement } from './confinement.js';
import { onPostgres } from './postgres.js';
import { checksInARow, fullStore, manySightings } from './scale.js';
import { callSizes, resultSizes } from './sizes.js';
import { storeSize } from './store-size.js';
import { crowd, waits } from './waits.js';

const PARTS = {
  opa: againstOpa,
  results: resultSizes,
  store: storeSize,
  calls: callSizes,
  waits,
  crowd,
  commands,
  sandbox: confinement,
  sightings: manySightings,
  scale: fullStore,
  soak: checksInARow,
  postgres: onPostgres,
};

const { positionals: asked, values } = parseArgs({
  allowPositionals: true,
  options: { checks: { type: 'string' }, megabytes: { type: 'string', default: '10' } },
});
const names = asked.includes('all')
  ? Object.keys(PARTS)
  : asked.length > 0
    ? asked
    : ['opa', 'results', 'store', 'sightings', 'calls', 'waits', 'crowd', 'soak', 'sandbox'];
if (names.some((name) => !(name in PARTS))) {
  console.error(`Usage: npm run bench -- [all | ${Object.keys(PARTS).join(' | ')}]... [--checks N] [--megabytes N]`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${cpus().length} cores, ${cpus()[0].model}`);
for (const name of names)
  await PARTS[name]({
    checks: Number(values.checks ?? (asked.length > 0 ? 1e6 : 1e5)),
    megabytes: Number(values.megabytes),
  });
