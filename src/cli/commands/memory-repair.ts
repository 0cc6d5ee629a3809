import type { Command } from 'commander';
import { requestJson, requestStream } from '../../client/transport.js';
import {
  type ExportEntry,
  exportEntrySchema,
  type Impact,
  type Restored,
  type Suspension,
} from '../../schema/memory-answers.js';
import { messageOf, parseOrThrow, ZonegateError } from '../../util/errors.js';
import { linesOf } from '../../util/lines.js';
import { runsOf } from '../../util/slices.js';
import { readText } from '../../util/text-file.js';
import { agentOption, jsonOption, withQuery } from '../options.js';
import { inert, note, print, printJson, printList, shortTime, tabulate } from '../output.js';
import { withSidecar } from '../sidecar.js';

interface Options {
  agent: string;
  json?: boolean;
}

const ENTRIES_A_REQUEST = 100;

export function registerRepair(memory: Command): void {
  const command = (usage: string, description: string): Command =>
    memory.command(usage).description(description).addOption(agentOption());
  const change = async (action: string, body: object, done: string): Promise<void> => {
    await withSidecar((sidecar) => sidecar.post(`/v1/memory/${action}`, body));
    note(inert(done));
  };

  memory
    .command('revoke <id>')
    .description('revoke a record and all that derive from it; print their ids, and the sessions that read them')
    .option('--dry-run', 'only print')
    .addOption(jsonOption())
    .action(revoke);
  command('quarantine <source>', 'keep all that came from a source, or will, out of recall')
    .addOption(jsonOption())
    .action(async (source: string, { agent, json }: Options) => {
      const impact = await withSidecar((sidecar) => sidecar.post<Impact>('/v1/memory/quarantine', { agent, source }));
      printImpact(impact, 'In quarantine', json);
      if (impact.records.length === 0)
        note('No record comes from it so far. "zonegate memory list" shows the names of sources.');
    });
  command('release <source>', 'end a quarantine').action((source: string, { agent }: Options) =>
    change('release', { agent, source }, `Released ${source}`),
  );
  command('freeze', "refuse the agent's writes and promotions").action((body: Options) =>
    change('freeze', body, 'Memory is frozen'),
  );
  command('thaw', 'end a freeze').action((body: Options) => change('thaw', body, 'Memory takes writes again'));
  command('stops', 'list quarantines, and a freeze').addOption(jsonOption()).action(stops);
  command('export', "print all of an agent's memory as JSON Lines").action(exportAll);
  command('restore <file>', 'take in an export; what is here already stays as it is')
    .option('--keep-promoted', "believe the file on promotions, and on which words are the user's")
    .addOption(jsonOption())
    .action(restore);
}

async function revoke(id: string, { dryRun, json }: { dryRun?: boolean; json?: boolean }): Promise<void> {
  const path = `/v1/memory/${encodeURIComponent(id)}`;
  const impact = await withSidecar((sidecar) =>
    dryRun ? sidecar.get<Impact>(`${path}/impact`) : requestJson<Impact>(sidecar.endpoint, 'DELETE', path),
  );
  printImpact(impact, dryRun ? 'A revocation covers' : 'Revoked', json);
}

function printImpact(impact: Impact, heading: string, json?: boolean): void {
  const { records, sessions } = impact;
  if (json) {
    printJson(impact);
    return;
  }
  note(`${heading}: ${records.length} ${records.length === 1 ? 'record' : 'records'}`);
  if (records.length > 0) print(records.map(inert).join('\n'));
  const readers = sessions.map(({ session, lastAt }) => [`  ${session}`, `last at ${shortTime(lastAt)}`]);
  note(readers.length > 0 ? `Recalled by these sessions:\n${tabulate(readers)}` : 'No session recalled any.');
}

async function stops({ agent, json }: Options): Promise<void> {
  const found = await withSidecar((sidecar) =>
    sidecar.get<{ stops: Suspension[] }>(withQuery('/v1/memory/stops', { agent })),
  );
  printList(found.stops, json, 'Nothing is frozen or in quarantine.', {
    SINCE: ({ at }) => shortTime(at),
    STOP: ({ source }) => (source === undefined ? 'all writes are frozen' : `quarantine of ${source}`),
  });
}

function exportAll({ agent }: Options): Promise<void> {
  return withSidecar(async ({ endpoint }) => {
    const input = await requestStream(endpoint, 'GET', withQuery('/v1/memory/export', { agent }));
    for await (const line of linesOf(input)) print(line);
  });
}

async function restore(
  file: string,
  { agent, json, keepPromoted }: Options & { keepPromoted?: boolean },
): Promise<void> {
  const entries = entriesOf(file);
  const total: Restored = { imported: 0, skipped: 0, demoted: [] };
  await withSidecar(async (sidecar) => {
    for (const run of runsOf(entries, ENTRIES_A_REQUEST)) {
      const done = await sidecar.post<Restored>('/v1/memory/import', { agent, entries: run, keepPromoted });
      total.imported += done.imported;
      total.skipped += done.skipped;
      total.demoted.push(...done.demoted);
    }
  });
  if (json) return printJson(total);
  note(`Imported ${total.imported} entries. ${total.skipped} were here already, or had been erased.`);
  if (total.demoted.length === 0) return;
  note('These were in D1, and now wait in D2 for "zonegate memory promote" or "zonegate memory confirm":');
  print(total.demoted.map(inert).join('\n'));
}

/** The whole file is read first, so that a bad line leaves memory as it was. */
function entriesOf(file: string): ExportEntry[] {
  return readText(file)
    .split('\n')
    .flatMap((line, index) => {
      try {
        return line.trim() ? parseOrThrow(exportEntrySchema, JSON.parse(line), 'invalid_file') : [];
      } catch (error) {
        throw new ZonegateError('invalid_file', `${file}:${index + 1}: not an entry of an export: ${messageOf(error)}`);
      }
    });
}
