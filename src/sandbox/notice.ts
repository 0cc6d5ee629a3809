import { writeSync } from 'node:fs';

/** The exit status when nothing ran. */
export const NOT_RUN = 126;

/** Tells the user on stderr. A command chooses the names in `text`, so none may move the cursor or forge a line. */
export function notice(text: string): void {
  try {
    // Opening process.stderr would make the descriptor non-blocking for the command too.
    writeSync(2, `zonegate: ${text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, ' ')}\n`);
  } catch {
    // Nobody is reading.
  }
}
