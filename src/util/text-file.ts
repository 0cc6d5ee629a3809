import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { messageOf, ZonegateError } from './errors.js';

/** A file that the user named. `-` is standard input. */
export function readBytes(file: string): Buffer {
  try {
    return readFileSync(file === '-' ? 0 : file);
  } catch (error) {
    throw new ZonegateError('invalid_file', `Cannot read ${file}: ${messageOf(error)}`);
  }
}

/** The same, as text with LF line ends. */
export function readText(file: string): string {
  const bytes = readBytes(file);
  if (!isUtf8(bytes))
    throw new ZonegateError('invalid_file', `Cannot read ${file}: it is not UTF-8 text. Save it as UTF-8`);
  // Rego ends a comment only at LF, so after a lone CR it would swallow the rules that follow.
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
}
