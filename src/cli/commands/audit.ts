import { type Command, Option } from 'commander';
import type { Explanation } from '../../schema/explanation.js';
import { withFilters } from '../audit-filters.js';
import { type FollowOptions, followLog } from '../audit-follow.js';
import { printRecords, printSummary } from '../audit-list.js';
import { printTrace } from '../audit-trace.js';
import { describeDecision } from '../describe.js';
import { jsonOption, wholeNumber } from '../options.js';
import { print, printJson } from '../output.js';
import { withSidecar } from '../sidecar.js';

export function register(program: Command): void {
  const audit = withFilters(program.command('audit'))
    .description('list decisions, newest first')
    .option('--all', 'also grants, approvals, memory and policy changes')
    .option('--before <id>', 'the page after this record')
    .option('--limit <n>', 'how many (default: 50)', wholeNumber(1, 1000))
    .addOption(
      new Option('-f, --follow', 'print new records as they come').conflicts(['before', 'limit', 'since', 'until']),
    )
    .addOption(
      new Option('--cursor <file>', 'follow from the place that this file holds, and keep it there')
        .implies({ follow: true })
        .conflicts(['before', 'limit', 'since', 'until', 'summary']),
    )
    .addOption(
      new Option('--summary', 'count them by outcome, reason and tool').conflicts([
        'follow',
        'type',
        'all',
        'before',
        'limit',
      ]),
    )
    .addOption(jsonOption())
    .action((options: FollowOptions & { follow?: boolean; summary?: boolean }) => {
      if (options.follow) return followLog(options);
      const show = options.summary ? printSummary : printRecords;
      return withSidecar((sidecar) => show(sidecar, options));
    });

  withFilters(audit.command('export'))
    .description('write the log, oldest first')
    .addOption(
      new Option('--format <format>', 'an unfiltered jsonl export can be verified')
        .choices(['jsonl', 'csv'])
        .default('jsonl'),
    )
    .option('-o, --output <file>', 'write there, and not to standard output')
    .action(async (_, command: Command) => {
      const { exportLog } = await import('../audit-export.js');
      await withSidecar((sidecar) => exportLog(sidecar, command.optsWithGlobals()));
    });
  withCheckpoint(audit.command('verify [export]'))
    .description('look for edited, removed or reordered records, in the store or in an export')
    .addOption(jsonOption())
    .action(async (file, _, command: Command) =>
      (await import('../audit-verify.js')).verify(file, command.optsWithGlobals()),
    );
  withCheckpoint(audit.command('checkpoint'))
    .description('verify the log, and print its heads under your signature')
    .action(async (options) => (await import('../audit-verify.js')).checkpoint(options));

  program
    .command('explain <id>')
    .description('show a decision: its targets, their origins, the source and the fix')
    .addOption(jsonOption())
    .action(explain);
  program
    .command('trace <value-or-source>')
    .description('show which calls reached a value, domain or folder, and its history or that of a source')
    .option('--agent <name>', 'only this agent')
    .option('--ran', 'only the calls that ran')
    .option('--after <id>', 'the page after this step')
    .option('--limit <n>', 'how many', wholeNumber(1, 1000), 200)
    .addOption(jsonOption())
    .action((subject: string, options) => withSidecar((sidecar) => printTrace(sidecar, subject, options)));
}

function withCheckpoint(command: Command): Command {
  return command
    .option('--checkpoint <file>', 'an earlier checkpoint, which the log must still hold')
    .option('--key <file>', "the public JWK that signed it (default: any owner's key)");
}

async function explain(id: string, { json }: { json?: boolean }): Promise<void> {
  const path = `/v1/decisions/${encodeURIComponent(id)}/explanation`;
  const explanation = await withSidecar((sidecar) => sidecar.get<Explanation>(path));
  if (json) printJson(explanation);
  else print(describeDecision(explanation));
}
