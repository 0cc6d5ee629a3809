import { existsSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { messageOf, ZonegateError } from './errors.js';

/** Writes a file in one step, so that no reader sees a part of it. */
export function replaceFile(file: string, content: string | Buffer): void {
  const draft = `${file}.${process.pid}.tmp`;
  try {
    if (statSync(file, { throwIfNoEntry: false })?.isFile() === false) writeFileSync(file, content);
    else {
      writeFileSync(draft, content);
      renameSync(draft, file);
    }
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw new ZonegateError('invalid_file', `Cannot write ${file}: ${messageOf(error).replace(draft, file)}`);
  }
}
