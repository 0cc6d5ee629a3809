import type { Command } from 'commander';
import { RECORD_TYPE, type RecordInfo } from '../../memory/claims.js';
import { destinationsIn } from '../../memory/destinations.js';
import { localFileSystem } from '../../targets/file-system.js';
import { agentOption, duration, expiryIn, jsonOption } from '../options.js';
import { note, print, printJson, tabulate } from '../output.js';
import { withSidecar } from '../sidecar.js';
import { openSigner } from '../signer.js';

interface TrustOptions {
  destinations: boolean;
  for?: number;
  agent: string;
  json?: boolean;
}

export function register(program: Command): void {
  program
    .command('trust <text>')
    .description('sign a record for trusted memory; the destinations that it names become trusted')
    .option('--no-destinations', 'authorize nothing, as for "never mail eve@other.example"')
    .option('--for <duration>', 'let it expire, as in 90d', duration)
    .addOption(agentOption())
    .addOption(jsonOption())
    .action(trust);
}

async function trust(text: string, { for: lifetime, agent, json, ...options }: TrustOptions): Promise<void> {
  const destinations = options.destinations ? destinationsIn(text, { files: localFileSystem, cwd: process.cwd() }) : [];
  const rows = destinations.map(({ kind, value }) =>
    kind === 'words' ? ['  id', 'any name or number in the text'] : [`  ${kind}`, value],
  );
  note(
    rows.length > 0 ? `This record makes these trusted:\n${tabulate(rows)}` : 'This record authorizes no destination.',
  );
  const record = await withSidecar(async (sidecar) => {
    const signer = await openSigner(sidecar);
    const claims = { sub: agent, text, destinations, exp: lifetime && expiryIn(lifetime) };
    return sidecar.post<RecordInfo>('/v1/memory/signed', { record: await signer.sign(RECORD_TYPE, claims) });
  });
  if (json) printJson(record);
  else print(record.id);
}
