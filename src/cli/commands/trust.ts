import type { Command } from 'commander';
import type { RecordContent } from '../../schema/memory-record.js';
import { agentOption, duration, expiryIn, jsonOption } from '../options.js';
import { note, print, printJson } from '../output.js';
import { withSidecar } from '../sidecar.js';
import { contentOptions, describeDraft, draftOf, signRecords } from './memory-signing.js';

interface TrustOptions extends Partial<RecordContent> {
  destinations: boolean;
  replaces?: string[];
  for?: number;
  agent: string;
  json?: boolean;
}

export function register(program: Command): void {
  contentOptions(program.command('trust <text>'))
    .description('sign a record for trusted memory; the destinations that it names become trusted')
    .option('--no-destinations', 'authorize nothing, as for "never mail eve@other.example"')
    .option('--replaces <id...>', 'records that this one corrects')
    .option('--for <duration>', 'let it expire, as in 90d', duration)
    .addOption(agentOption())
    .addOption(jsonOption())
    .action(trust);
}

async function trust(text: string, options: TrustOptions): Promise<void> {
  const { for: lifetime, agent, json, destinations, ...content } = options;
  const [record] = await withSidecar(async (sidecar) => {
    const draft = await draftOf(
      sidecar,
      { ...content, text, sub: agent, exp: lifetime && expiryIn(lifetime) },
      destinations,
    );
    note(describeDraft(draft));
    return signRecords(sidecar, [draft.claims]);
  });
  if (json) printJson(record);
  else print(record?.id ?? '');
}
