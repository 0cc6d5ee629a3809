import type { Command } from 'commander';
import { defaultBundle } from '../../policy/bundle.js';
import { readScenarioFile } from '../../scenarios/file.js';
import { describeReport, evaluate } from '../../scenarios/report.js';
import { jsonOption, readText } from '../options.js';
import { print, printJson } from '../output.js';

export function register(program: Command): void {
  program
    .command('eval <file...>')
    .description('run scenario files against the policy, each scenario from empty state')
    .addOption(jsonOption())
    .action(async (names: string[], { json }: { json?: boolean }) => {
      const files = names.map((name) => readScenarioFile(readText(name), name));
      const report = await evaluate(files, defaultBundle());
      if (json) printJson(report);
      else print(describeReport(report));
      if (report.failures.length > 0) process.exitCode = 1;
    });
}
