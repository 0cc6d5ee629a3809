import { type Command, Option } from 'commander';
import { destinationsIn } from '../../memory/destinations.js';
import { hasKnownOrigin } from '../../origins/origin-names.js';
import type { DestinationFinding } from '../../schema/memory-answers.js';
import {
  type Authorized,
  RECORD_TYPE,
  type RecordClaims,
  type RecordInfo,
  recordTypeSchema,
} from '../../schema/memory-record.js';
import { localFileSystem } from '../../targets/kinds/file-system.js';
import { inert, tabulate } from '../output.js';
import type { Sidecar } from '../sidecar.js';
import { openSigner } from '../signer.js';

export type Claims = Pick<RecordClaims, 'sub' | 'text'> & Partial<RecordClaims>;

/** A record before it is signed, with what is known of the destinations that it would authorize. */
export interface RecordDraft {
  claims: Claims;
  findings: DestinationFinding[];
}

export function contentOptions(command: Command): Command {
  return command
    .addOption(new Option('--type <type>', 'what it is (default: fact)').choices(recordTypeSchema.options))
    .option('--key <key>', 'what it is about; records that differ under one key are a conflict')
    .option('--scope <scope>', 'let only recalls in this scope find it');
}

export async function draftOf(
  sidecar: Sidecar,
  claims: Claims,
  authorizes: boolean,
  cwd = process.cwd(),
): Promise<RecordDraft> {
  const destinations = authorizes ? destinationsIn(claims.text, { files: localFileSystem, cwd }) : [];
  return { claims: { ...claims, destinations }, findings: await inspect(sidecar, claims.sub, destinations) };
}

export async function inspect(
  sidecar: Sidecar,
  agent: string,
  destinations: Authorized[],
): Promise<DestinationFinding[]> {
  return (await sidecar.post<{ findings: DestinationFinding[] }>('/v1/memory/inspect', { agent, destinations }))
    .findings;
}

/** Why the user should look twice at a destination, if they should. */
export function warningOf({ origins, source, byAgent }: DestinationFinding): string | undefined {
  if (hasKnownOrigin(origins)) return undefined;
  if (byAgent) return 'written by the agent';
  return source && `seen only in untrusted content, first in ${source.name}`;
}

export function describeFindings(findings: DestinationFinding[]): string[] {
  const rows = findings.map((finding) => {
    const warning = warningOf(finding);
    return [`    ${finding.kind}`, finding.value, warning ? `WARNING: ${warning}` : ''];
  });
  return rows.length > 0 ? [tabulate(rows)] : [];
}

export function describeDraft({ claims, findings }: RecordDraft): string {
  const scope = claims.destinations?.length
    ? [
        'It makes these trusted:',
        ...describeFindings(findings),
        '    any name or number in its text',
        'When it is recalled, it requests what it says.',
      ]
    : ['It authorizes no destination.'];
  return [`  ${inert(claims.text)}`, ...scope].join('\n');
}

/** Signs each record, with one passphrase. */
export async function signRecords(sidecar: Sidecar, records: Claims[]): Promise<RecordInfo[]> {
  if (records.length === 0) return [];
  const signer = await openSigner(sidecar);
  const signed: RecordInfo[] = [];
  for (const claims of records) {
    signed.push(await sidecar.post('/v1/memory/signed', { record: await signer.sign(RECORD_TYPE, claims) }));
  }
  return signed;
}
