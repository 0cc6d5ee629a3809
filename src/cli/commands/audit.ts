import type { Command } from 'commander';
import type { Decision } from '../../audit/decision.js';
import { describeDecision } from '../describe.js';
import { jsonOption, wholeNumber, withQuery } from '../options.js';
import { note, print, printJson, printList, shortTime } from '../output.js';
import { withSidecar } from '../sidecar.js';

interface AuditOptions {
  denied?: boolean;
  decision?: string;
  agent?: string;
  session?: string;
  tool?: string;
  before?: string;
  limit?: number;
  json?: boolean;
}

export function register(program: Command): void {
  program
    .command('audit')
    .description('list decisions, newest first')
    .option('--denied', 'only calls that were refused: deny or ask')
    .option('--decision <outcome>', 'only allow, ask or deny')
    .option('--agent <name>', 'only this agent')
    .option('--session <name>', 'only this session')
    .option('--tool <name>', 'only this tool')
    .option('--before <id>', 'the page after this decision')
    .option('--limit <n>', 'how many (default: 50)', wholeNumber(1, 1000))
    .addOption(jsonOption())
    .action(list);
  program
    .command('explain <id>')
    .description('show a decision: its targets, their origins, the source and the fix')
    .addOption(jsonOption())
    .action(explain);
}

async function list({ denied, json, ...filter }: AuditOptions): Promise<void> {
  const path = withQuery('/v1/decisions', { decision: denied ? 'deny,ask' : undefined, ...filter });
  const { decisions, next } = await withSidecar((sidecar) =>
    sidecar.get<{ decisions: Decision[]; next?: string }>(path),
  );
  printList(decisions, json, 'No such decisions.', {
    ID: ({ id }) => id,
    TIME: ({ at }) => shortTime(at),
    DECISION: ({ decision }) => decision,
    SESSION: ({ session }) => session,
    TOOL: ({ tool }) => tool,
    WHY: ({ reasons: [first] }) => [first?.code, first?.value].filter(Boolean).join(' '),
  });
  if (next) note(`There are more: add --before ${next}`);
}

async function explain(id: string, { json }: { json?: boolean }): Promise<void> {
  const decision = await withSidecar((sidecar) => sidecar.get<Decision>(`/v1/decisions/${encodeURIComponent(id)}`));
  if (json) printJson(decision);
  else print(describeDecision(decision));
}
