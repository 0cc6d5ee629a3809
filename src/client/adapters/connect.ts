import { readFileSync } from 'node:fs';
import type { ConnectionOptions } from '../connection.js';

/**
 * The address and token that `zonegate setup` left in a file, or nothing, which means the environment's. A file in
 * Zonegate's home is safer, since a host hands its environment to every command that the model runs.
 */
export function readConnection(file: string | undefined): ConnectionOptions {
  if (file === undefined) return {};
  try {
    const { url, token } = JSON.parse(new TextDecoder().decode(readFileSync(file)));
    return { url, token };
  } catch (error) {
    // A syntax error would quote the token.
    const why = error instanceof SyntaxError ? 'it is not JSON' : (error as Error).message;
    throw new Error(`Cannot read ${file}: ${why}. Run "zonegate setup" again`);
  }
}
