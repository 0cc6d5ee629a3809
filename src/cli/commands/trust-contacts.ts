import { resolve } from 'node:path';
import { plural } from '../../console/wording.js';
import { type Contact, memoryLimits, type RecordInfo } from '../../schema/memory-record.js';
import { limits } from '../../util/limits.js';
import { runsOf } from '../../util/slices.js';
import { readText } from '../../util/text-file.js';
import { toIso } from '../../util/time.js';
import { fetchPages } from '../listings.js';
import { inert, note, tabulate } from '../output.js';
import { confirmAtTerminal } from '../prompts.js';
import type { Sidecar } from '../sidecar.js';
import { type Claims, inspect, signRecords, warningOf } from './memory-signing.js';

/** Shows the contacts of a file and signs them, in place of those that the same file gave before. */
export async function trustContacts(
  sidecar: Sidecar,
  file: string,
  { sub, exp }: Pick<Claims, 'sub' | 'exp'>,
): Promise<RecordInfo[]> {
  const { readAddressBook } = await import('../address-book.js');
  const { contacts, skipped } = readAddressBook(readText(file), file);
  const source = `contacts:${resolve(file)}`;
  const { items } = await fetchPages<RecordInfo>(sidecar, '', 'records', { agent: sub, source });
  const earlier = items.filter(({ basis }) => basis === 'signed').map(({ id }) => id);

  const parts = [...runsOf(contacts, memoryLimits.contacts)];
  for (const part of parts) note(await describeContacts(sidecar, sub, part));
  for (const problem of skipped) note(inert(`Left out: ${problem}`));
  note(`\n${plural(contacts.length, 'contact')}. Each is trusted in a session where you name them.`);
  await confirmAtTerminal('Sign?');

  // The old ones go with the last part, so that a run which is cut short leaves nobody out.
  const text = (index: number): string => `Contacts of ${toIso(Date.now())}, part ${index + 1} of ${parts.length}`;
  const replaces = (index: number): string[] => (index === parts.length - 1 ? earlier : []);
  return signRecords(
    sidecar,
    parts.map((part, index) => ({
      sub,
      exp,
      source,
      text: text(index),
      destinations: [],
      contacts: part,
      replaces: replaces(index),
    })),
  );
}

async function describeContacts(sidecar: Sidecar, agent: string, contacts: Contact[]): Promise<string> {
  const rows: string[][] = [];
  const addresses = contacts.flatMap(({ names, emails, phones = [] }) => [
    ...emails.map((value) => ({ names, kind: 'email' as const, value })),
    ...phones.map((value) => ({ names, kind: 'id:phone' as const, value })),
  ]);
  for (const run of runsOf(addresses, limits.targetsPerCall)) {
    const findings = await inspect(
      sidecar,
      agent,
      run.map(({ kind, value }) => ({ kind, value })),
    );
    for (const [index, { names, value }] of run.entries()) {
      const warning = findings[index] && warningOf(findings[index]);
      rows.push([`  ${names.join(', ') || '(no name)'}`, value, warning ? `WARNING: ${warning}` : '']);
    }
  }
  return tabulate(rows);
}
