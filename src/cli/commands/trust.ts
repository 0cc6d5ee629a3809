import { type Command, Option } from 'commander';
import type { RecordContent } from '../../schema/memory-record.js';
import { ZonegateError } from '../../util/errors.js';
import { agentOption, duration, expiryIn, jsonOption } from '../options.js';
import { note, print, printJson } from '../output.js';
import { withSidecar } from '../sidecar.js';
import { contentOptions, describeDraft, draftOf, signRecords } from './memory-signing.js';
import { trustContacts } from './trust-contacts.js';

interface TrustOptions extends Partial<RecordContent> {
  contacts?: string;
  destinations: boolean;
  replaces?: string[];
  for?: number;
  agent: string;
  json?: boolean;
}

export function register(program: Command): void {
  contentOptions(program.command('trust [text]'))
    .description('sign a record for trusted memory; the destinations that it names become trusted')
    .addOption(
      new Option('--contacts <file>', 'sign the contacts in a vCard or CSV file instead').conflicts([
        'type',
        'key',
        'scope',
        'replaces',
        'destinations',
      ]),
    )
    .option('--no-destinations', 'authorize nothing, as for "never mail eve@other.example"')
    .option('--replaces <id...>', 'records that this one corrects')
    .option('--for <duration>', 'let it expire, as in 90d', duration)
    .addOption(agentOption())
    .addOption(jsonOption())
    .action(trust);
}

async function trust(text: string | undefined, options: TrustOptions): Promise<void> {
  const { for: lifetime, agent, json, destinations, contacts, ...content } = options;
  const signer = { sub: agent, exp: lifetime && expiryIn(lifetime) };
  if (contacts !== undefined && text === undefined) {
    const records = await withSidecar((sidecar) => trustContacts(sidecar, contacts, signer));
    return json ? printJson(records) : print(records.map(({ id }) => id).join('\n'));
  }
  if (contacts !== undefined || text === undefined)
    throw new ZonegateError('invalid_request', 'Give either a text or --contacts FILE');

  const [record] = await withSidecar(async (sidecar) => {
    const draft = await draftOf(sidecar, { ...content, text, ...signer }, destinations);
    note(describeDraft(draft));
    return signRecords(sidecar, [draft.claims]);
  });
  if (json) printJson(record);
  else print(record?.id ?? '');
}
