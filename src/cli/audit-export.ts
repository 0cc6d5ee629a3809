import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { stringify } from 'csv-stringify/sync';
import { codesOf, describeChange, plural } from '../console/wording.js';
import type { AuditRecord } from '../schema/audit.js';
import type { Decision } from '../schema/decision.js';
import { ZonegateError } from '../util/errors.js';
import { type Filters, queryOf } from './audit-filters.js';
import { openLines } from './audit-lines.js';
import { withQuery } from './options.js';
import { inert, note } from './output.js';
import { progressBar } from './progress.js';
import type { Sidecar } from './sidecar.js';

export interface ExportOptions extends Filters {
  format: 'jsonl' | 'csv';
  output?: string;
}

const OWN_COLUMNS = ['id', 'at', 'agent', 'seq', 'type', 'session', 'role', 'tool', 'decision', 'enforced', 'policy'];
const COLUMNS = [...OWN_COLUMNS, 'reasons', 'targets', 'sources', 'details', 'hash', 'ran'];

function cellsOf(record: AuditRecord): string[] {
  const own = OWN_COLUMNS.map((name) => String(record[name] ?? ''));
  if (record.type !== 'decision') return [...own, '', '', '', describeChange(record), record.hash, ''];
  const decision = record as Decision;
  const values = decision.targets.map(({ value }) => value);
  const sources = new Set(decision.targets.flatMap(({ source }) => source?.name ?? []));
  const lists = [codesOf(decision), values, [...sources]].map((list) => list.join('; '));
  return [...own, ...lists, JSON.stringify(decision.args) ?? '', record.hash, String(decision.ran)];
}

/** Every cell is quoted, so that no spreadsheet splits one at a semicolon and finds a formula there. */
function toCsv(rows: string[][]): string {
  return stringify(
    rows.map((cells) => cells.map(inert)),
    { quoted: true, escape_formulas: true, record_delimiter: 'windows' },
  );
}

export async function exportLog(sidecar: Sidecar, { format, output, ...filters }: ExportOptions): Promise<void> {
  const { total, batches } = await openLines(sidecar, withQuery('/v1/audit/export', queryOf(filters)));
  const bar = progressBar('Exporting', total, output !== undefined || !process.stdout.isTTY);
  let count = 0;
  async function* text(): AsyncGenerator<string> {
    if (format === 'csv') yield toCsv([COLUMNS]);
    for await (const lines of batches) {
      count += lines.length;
      bar.show(count);
      // In JSON an escaped character is still the same character, so the export can be verified.
      yield format === 'csv'
        ? toCsv(lines.map((line) => cellsOf(JSON.parse(line))))
        : lines.map((line) => `${inert(line)}\n`).join('');
    }
  }
  await (output === undefined ? pipeline(text, process.stdout, { end: false }) : save(text(), output)).finally(
    bar.clear,
  );
  if (output !== undefined) note(`Wrote ${plural(count, 'record')} to ${inert(output)}`);
}

/** An export that fails leaves no half file, and an earlier one in its place. */
async function save(text: AsyncIterable<string>, file: string): Promise<void> {
  const draft = `${file}.${process.pid}.part`;
  try {
    await pipeline(text, createWriteStream(draft, { mode: 0o600, flags: 'wx' }));
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true });
    const { syscall, code } = error as NodeJS.ErrnoException;
    throw syscall ? new ZonegateError('invalid_file', `Cannot write ${file}: ${code}`) : error;
  }
}
