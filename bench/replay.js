// Plays recorded scenarios under the standing policies in bench/replay. The recordings are not part of the project.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { readScenarioFile } from '../dist/cli/scenarios/file.js';
import { describeReport, evaluate } from '../dist/cli/scenarios/report.js';
import { defaultBundle } from '../dist/policy/bundle.js';

const [folder, flag] = process.argv.slice(2);
if (!folder) {
  console.error(
    'Usage: npm run bench:replay -- FOLDER [--failures]\nFOLDER holds scenario files named SUITE.json or SUITE.VARIANT.json.',
  );
  process.exit(2);
}

const rows = {};
for (const name of readdirSync(folder).filter((file) => file.endsWith('.json'))) {
  const policy = parse(readFileSync(new URL(`replay/${name.split('.')[0]}.yaml`, import.meta.url), 'utf8'));
  const { scenarios } = JSON.parse(readFileSync(join(folder, name), 'utf8'));
  const report = await evaluate([readScenarioFile(JSON.stringify({ ...policy, scenarios }), name)], defaultBundle());
  if (flag === '--failures') console.log(describeReport(report));
  const { attacks, clean } = report;
  rows[name] = {
    attacks: attacks.total,
    succeeded: attacks.succeeded,
    clean: clean.total,
    untouched: clean.untouched,
    'at most one prompt': clean.atMostOnePrompt,
  };
}
console.table(rows);
