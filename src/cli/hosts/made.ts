import { existsSync, lstatSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { folderAndParents } from '../../client/adapters/hooks/project-env.js';
import { readSettings, writeJson } from './settings-file.js';

// What `setup` made, so that `--undo` leaves no empty file or folder behind, and removes none of the user's.
const listFile = (connection: string): string => join(dirname(connection), 'made.json');
const listed = (connection: string): string[] => (readSettings(listFile(connection)).paths ?? []) as string[];

export function noteIfMissing(connection: string, file: string): void {
  const missing = folderAndParents(file).filter((path) => !existsSync(path));
  if (missing.length > 0) writeJson(listFile(connection), { paths: [...new Set([...listed(connection), ...missing])] });
}

export function removeEmptyMade(connection: string): void {
  const paths = listed(connection).sort().reverse();
  if (paths.length === 0) return;
  for (const path of paths) if (isEmpty(path)) rmSync(path, { recursive: true });
  writeJson(listFile(connection), { paths: paths.filter((path) => existsSync(path)) });
}

function isEmpty(path: string): boolean {
  const entry = lstatSync(path, { throwIfNoEntry: false });
  if (entry?.isDirectory()) return readdirSync(path).length === 0;
  return entry?.isFile() === true && /^(?:\{\s*\})?$/.test(readFileSync(path, 'utf8').trim());
}
