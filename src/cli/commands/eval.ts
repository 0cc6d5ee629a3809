import type { Command } from 'commander';
import { defaultBundle } from '../../policy/bundle.js';
import { layOver } from '../../policy/user-bundle.js';
import { readText } from '../../util/text-file.js';
import { activeBundle, bundleNamed } from '../bundles.js';
import { jsonOption } from '../options.js';
import { print, printJson } from '../output.js';
import { readScenarioFile } from '../scenarios/file.js';
import { describeReport, evaluate } from '../scenarios/report.js';

export function register(program: Command): void {
  program
    .command('eval <file...>')
    .description('run scenario files against the policy, each scenario from empty state')
    .option('--bundle <bundle>', 'a built file, a policy folder or a version (default: the active policy)')
    .addOption(jsonOption())
    .action(async (names: string[], { bundle, json }: { bundle?: string; json?: boolean }) => {
      const files = names.map((name) => readScenarioFile(readText(name), name));
      const own = bundle === undefined ? await activeBundle() : await bundleNamed(bundle);
      const report = await evaluate(files, layOver(defaultBundle(), own));
      if (json) printJson(report);
      else print(describeReport(report));
      if (report.failures.length > 0) process.exitCode = 1;
    });
}
