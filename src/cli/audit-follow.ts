import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { type AuditRecord, type Position, positionSchema } from '../schema/audit.js';
import { ZonegateError } from '../util/errors.js';
import { replaceFile } from '../util/replace-file.js';
import { readText } from '../util/text-file.js';
import { SECOND } from '../util/time.js';
import { openLines } from './audit-lines.js';
import { type ListOptions, RECORD_COLUMNS, recordQueryOf } from './audit-list.js';
import { withQuery } from './options.js';
import { note, print, tabulate } from './output.js';
import { runningSidecar, type Sidecar } from './sidecar.js';

export interface FollowOptions extends ListOptions {
  cursor?: string;
}

const PASSING_FAULTS = ['unavailable', 'unreachable', 'rate_limited'];

/** Prints new records until it is stopped. When the sidecar comes back from a restart, it goes on where it was. */
export async function followLog({ cursor: file, ...options }: FollowOptions): Promise<void> {
  const path = withQuery('/v1/audit/follow', recordQueryOf(options));
  const cursor = new Cursor(file);
  let hasBegun = false;

  async function printFrom(sidecar: Sidecar): Promise<void> {
    const { batches } = await openLines(sidecar, path, { after: cursor.position });
    note('Following the log. Stop with Ctrl-C.');
    hasBegun = true;
    for await (const lines of batches) {
      const shown: string[] = [];
      for (const line of lines) {
        const read = JSON.parse(line);
        // An ask that has just got its yes lies behind the cursor.
        if (!read.id) cursor.advance(read.position);
        else if (!(read.decision === 'ask' && options.ran)) cursor.advance([read]);
        if (read.id) shown.push(options.json ? line : rowOf(read));
      }
      if (shown.length > 0) print(shown.join('\n'));
      // What a slow reader has not taken yet must not count as printed.
      await new Promise((resolve) => process.stdout.write('', resolve));
      if (lines.length > 0) cursor.save();
    }
  }

  for (let isWaiting = false; ; await sleep(SECOND)) {
    try {
      const sidecar = await runningSidecar();
      if (!sidecar) throw new ZonegateError('unavailable', 'No sidecar is running, so there is nothing to follow');
      await printFrom(sidecar);
      isWaiting = false;
    } catch (error) {
      if (!hasBegun || !PASSING_FAULTS.includes((error as ZonegateError).code)) throw error;
    }
    if (!isWaiting) note('The sidecar is away. Waiting for it.');
    isWaiting = true;
  }
}

function rowOf(record: AuditRecord): string {
  return tabulate([Object.values(RECORD_COLUMNS).map((cell) => cell(record).padEnd(5))]);
}

/** How far the log has been printed. A `file` keeps that from one run to the next. */
class Cursor {
  #seen: Map<string, number> | undefined;

  constructor(private readonly file?: string) {
    if (file !== undefined && existsSync(file)) this.advance(readPosition(file));
  }

  get position(): Position | undefined {
    return this.#seen && Array.from(this.#seen, ([agent, seq]) => ({ agent, seq }));
  }

  advance(moved: Position): void {
    this.#seen ??= new Map();
    for (const { agent, seq } of moved) this.#seen.set(agent, seq);
  }

  save(): void {
    if (this.file !== undefined) replaceFile(this.file, `${JSON.stringify(this.position)}\n`);
  }
}

function readPosition(file: string): Position {
  const text = readText(file);
  try {
    return positionSchema.parse(JSON.parse(text));
  } catch {
    throw new ZonegateError('invalid_file', `${file} is not a cursor. Name a new file to start from now`);
  }
}
