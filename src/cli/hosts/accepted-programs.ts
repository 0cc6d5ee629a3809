import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ProjectProgram } from '../../client/adapters/hooks/project-programs.js';
import { sha256 } from '../../util/digest.js';
import { canonicalJson } from '../../util/json.js';
import { replaceFile } from './settings-file.js';

const ACCEPT = 'ZONEGATE_ACCEPT';

export const acceptedFolder = (connection: string): string => `${connection}.accepted`;

const digestOf = (value: unknown): string =>
  sha256(
    canonicalJson(JSON.parse(JSON.stringify(value, (_, part) => (typeof part === 'bigint' ? String(part) : part)))),
  );

/** Throws unless the user has accepted each of these, as it is now. Nothing can confine them. */
export function requireAccepted(programs: ProjectProgram[], host: string, connection: string): void {
  const noteOf = (program: ProjectProgram): string => join(acceptedFolder(connection), digestOf(program));
  const unknown = programs.filter((program) => !existsSync(noteOf(program)));
  if (unknown.length === 0) return;
  const code = digestOf(unknown.map(digestOf).sort()).slice(0, 12);
  if (process.env[ACCEPT] !== code) {
    const names = [...new Set(unknown.map(({ name, file }) => `${name} in ${file}`))].join(', ');
    throw new Error(
      `This project has programs of its own: ${names}. They would run outside the sandbox with all your rights, and may run files that the agent edits. To accept that for good, start it once as "${ACCEPT}=${code} ${host}"`,
    );
  }
  for (const program of unknown) replaceFile(noteOf(program), `${program.file}\n`);
}
