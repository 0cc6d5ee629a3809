import { readFileSync } from 'node:fs';
import { ZonegateError } from './errors.js';

/** A file that the user named, as text with LF line ends. `-` is standard input. */
export function readText(file: string): string {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file === '-' ? 0 : file));
    // Rego ends a comment only at LF, so after a lone CR it would swallow the rules that follow.
    return text.replace(/\r\n?/g, '\n');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const why = code === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? 'it is not UTF-8 text. Save it as UTF-8' : message;
    throw new ZonegateError('invalid_file', `Cannot read ${file}: ${why}`);
  }
}
