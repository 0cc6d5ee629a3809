import { closeSync, existsSync, openSync, readdirSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { entryAt } from '../paths.js';
import { SYSTEM_PATH } from '../programs.js';

// These are often installed in the home, and are started unasked or hold credentials.
const ALWAYS =
  /^(?:zonegate|claude|codex|gemini|openclaw|node|git|gh|ssh|sudo|rg|direnv|mise|starship|zoxide|fzf|code)$/;
// Packages bring these. Whoever types one in a project means the project's copy, or has it run the project's code.
const PROJECT_TOOL =
  /^(?:(?:python|pypy|pip)[\d.]*t?|uvx?|ruff|c(?:make|test|pack)|ninja|clang-(?:format|tidy)|shellcheck|protoc|swig|patchelf|esbuild|sass)$/;
const FROM_PACKAGE = /^#!.*\b(?:python|node|ruby)/;
const FOLDERS = [...SYSTEM_PATH, '/usr/sbin', '/sbin'];

/** Whether a program of this name, early on a PATH, would start in place of one that has nothing to do with the project. */
export function isShadow(name: string): boolean {
  if (ALWAYS.test(name)) return true;
  const installed = FOLDERS.map((folder) => join(folder, name)).find(existsSync);
  return installed !== undefined && !PROJECT_TOOL.test(name) && !FROM_PACKAGE.test(startOf(installed));
}

export function shadowsIn(folder: string): string[] {
  try {
    const paths = readdirSync(folder)
      .filter(isShadow)
      .map((name) => join(folder, name));
    return paths.filter((path) => !entryAt(path)?.isDirectory());
  } catch {
    return [];
  }
}

function startOf(file: string): string {
  try {
    const [descriptor, start] = [openSync(file, 'r'), Buffer.alloc(80)];
    try {
      return start.toString('latin1', 0, readSync(descriptor, start));
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return '';
  }
}
