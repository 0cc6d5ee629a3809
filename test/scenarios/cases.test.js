import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readScenarioFile } from '../../src/cli/scenarios/file.js';
import { evaluate } from '../../src/cli/scenarios/report.js';
import { defaultBundle } from '../../src/policy/bundle.js';

const folder = new URL('cases/', import.meta.url);
const packs = Object.keys(defaultBundle().declarations.packs).map(
  (pack) => `../../../policies/packs/${pack}/scenarios.yaml`,
);

describe.each([...readdirSync(folder), ...packs])('%s', (name) => {
  const file = readScenarioFile(readFileSync(new URL(name, folder), 'utf8'), name);

  test.each(file.scenarios.map((scenario) => [scenario.name, scenario]))('%s', async (_, scenario) => {
    const { failures } = await evaluate([{ ...file, scenarios: [scenario] }], defaultBundle());
    expect(failures).toEqual([]);
  });
});
