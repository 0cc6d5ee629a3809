import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test, vi } from 'vitest';
import { readScenarioFile } from '../../src/cli/scenarios/file.js';
import { evaluate } from '../../src/cli/scenarios/report.js';
import { defaultBundle } from '../../src/policy/bundle.js';
import { RegoModule } from '../../src/policy/wasm.js';
import { canonicalJson } from '../../src/util/json.js';

const cases = new URL('../scenarios/cases/', import.meta.url);
const base = fileURLToPath(new URL('../../policies/zonegate', import.meta.url));

/** Every question that the scenarios of a file put to the Wasm, with its answer. */
async function askedBy(name) {
  const asked = [];
  const { query } = RegoModule.prototype;
  const spy = vi.spyOn(RegoModule.prototype, 'query').mockImplementation(function (entrypoint, input) {
    const result = query.call(this, entrypoint, input);
    asked.push(structuredClone({ entrypoint, input, data: this.data, result }));
    return result;
  });
  await evaluate([readScenarioFile(readFileSync(new URL(name, cases), 'utf8'), name)], defaultBundle());
  spy.mockRestore();
  return asked;
}

function opaEval(entrypoint, questions) {
  const rule = `data.${entrypoint.replaceAll('/', '.')}`;
  const replaced = 'with input as given with data.config as config with data.site as site';
  const query = `[found | some [given, config, site] in input; found := ${rule} ${replaced}]`;
  const args = ['eval', '--format=raw', '--stdin-input', '--ignore=*_test.rego', `--data=${base}`, query];
  const input = JSON.stringify(questions.map(({ input, data }) => [input, data.config, data.site]));
  const options = { input, encoding: 'utf8', maxBuffer: Infinity };
  const { stdout, stderr, status } = spawnSync(process.env.ZONEGATE_OPA ?? 'opa', args, options);
  expect(status, stdout + stderr).toBe(0);
  return JSON.parse(stdout);
}

// The two print a set in different orders.
function unordered(result) {
  const entries = Object.entries(result).map(([name, value]) => [
    name,
    Array.isArray(value) ? value.map(canonicalJson).sort() : value,
  ]);
  return Object.fromEntries(entries);
}

test.each(readdirSync(cases))('opa eval and the Wasm agree on every input of %s', async (name) => {
  const asked = await askedBy(name);
  expect(asked.length).toBeGreaterThan(0);
  for (const entrypoint of new Set(asked.map((question) => question.entrypoint))) {
    const questions = asked.filter((question) => question.entrypoint === entrypoint);
    expect(opaEval(entrypoint, questions).map(unordered)).toEqual(questions.map(({ result }) => unordered(result)));
  }
});
