import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { NoOpa, type Sources } from '../../policy/authoring/opa.js';
import { type RegoReport, runRegoTests } from '../../policy/authoring/rego-tests.js';
import { defaultBundle } from '../../policy/bundle.js';
import { layOver, revisionOf } from '../../policy/user-bundle.js';
import { messageOf, ZonegateError } from '../../util/errors.js';
import { buildFolder, writeBundle } from '../bundles.js';
import { note, print, printJson } from '../output.js';
import type { ScenarioFile } from '../scenarios/file.js';

const STARTER = fileURLToPath(new URL('../../../policies/starter', import.meta.url));

export function init(dir: string): void {
  const names = readdirSync(STARTER, { recursive: true, encoding: 'utf8' });
  const files = names.filter((name) => statSync(join(STARTER, name)).isFile()).sort();
  const taken = files.find((name) => existsSync(join(dir, name)));
  if (taken) throw new ZonegateError('conflict', `${join(dir, taken)} exists already. Nothing was written`);
  try {
    // Written afresh, since installed files may be read-only.
    for (const name of files) {
      mkdirSync(dirname(join(dir, name)), { recursive: true });
      writeFileSync(join(dir, name), readFileSync(join(STARTER, name)));
    }
  } catch (error) {
    throw new ZonegateError('invalid_file', `Cannot write to ${dir}: ${messageOf(error)}`);
  }
  print(files.map((name) => join(dir, name)).join('\n'));
  note(`Edit these, then run: zonegate policy test ${dir}`);
}

export async function build(dir: string, { out }: { out: string }): Promise<void> {
  const bundle = await buildFolder(dir, { out });
  writeBundle(out, bundle);
  note(`Built ${out}. To sign and activate it: zonegate policy push ${out}`);
  print(revisionOf(defaultBundle(), bundle.digest));
}

export async function test(dir: string, { json }: { json?: boolean }): Promise<void> {
  const [{ readScenarioFile }, { describeReport, evaluate }] = await Promise.all([
    import('../scenarios/file.js'),
    import('../scenarios/report.js'),
  ]);
  let tests: Sources = {};
  let files: ScenarioFile[] = [];
  const bundle = await buildFolder(dir, {
    inspect(folder) {
      tests = folder.sources(folder.files.tests);
      files = folder.files.scenarios.flatMap((name) => folder.read(name, readScenarioFile) ?? []);
    },
  });
  const hasTests = Object.keys(tests).length > 0;
  const rego = hasTests ? regoReport(dir, { ...bundle.content.rules?.sources, ...tests }) : undefined;
  const scenarios = await evaluate(files, layOver(defaultBundle(), bundle));

  if (json) printJson({ rego, scenarios });
  else {
    if (rego) print(describeRego(rego));
    if (files.length > 0) print(describeReport(scenarios));
  }
  if (!hasTests && files.length === 0) note(`${dir} builds, but has no *_test.rego and no scenarios/*.yaml to run.`);
  if (rego?.failures.length || scenarios.failures.length > 0) process.exitCode = 1;
}

// The build has passed by now, so without `opa` the rules are those that are active already.
function regoReport(dir: string, sources: Sources): RegoReport | undefined {
  try {
    return runRegoTests(dir, sources);
  } catch (error) {
    if (!(error instanceof NoOpa)) throw error;
    note(`The Rego tests were not run. ${error.message}`);
    return undefined;
  }
}

function describeRego({ passed, failures }: RegoReport): string {
  const lines = failures.map(
    ({ file, line, test, why }) => `FAIL ${file}:${line}: ${test}${why ? `\n     ${why}` : ''}`,
  );
  return [...lines, `Rego:     ${passed} of ${passed + failures.length} tests passed`].join('\n');
}
