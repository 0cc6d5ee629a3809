import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { quoted } from '../../util/quote.js';
import { replaceFile } from './settings-file.js';

const inHome = (name: string): string => join(homedir(), name);
const zshrc = (): string => join(process.env.ZDOTDIR || homedir(), '.zshrc');
const fishConfig = (): string => join(process.env.XDG_CONFIG_HOME || inHome('.config'), 'fish/config.fish');
const loginFiles = (): string[] => ['.bash_profile', '.bash_login', '.profile'].map(inHome);

/** The files that the user's shell reads last as it starts. Bash reads one as a login shell, and another otherwise. */
export function profiles(): string[] {
  const shell = basename(process.env.SHELL ?? '');
  if (shell === 'zsh') return [zshrc()];
  if (shell === 'fish') return [fishConfig()];
  if (shell === 'bash') return [inHome('.bashrc'), loginFiles().find(existsSync) ?? inHome('.profile')];
  return [inHome('.profile')];
}

/** Fish takes this form too. */
export const pathCommand = (folder: string): string => `export PATH=${quoted(folder)}:"$PATH"`;

export const profileLine = (folder: string): string => `${pathCommand(folder)} # zonegate setup`;

// One character for each byte keeps a file in any encoding as it is.
const textOf = (file: string): string => (existsSync(file) ? readFileSync(file, 'latin1') : '');
const lineOf = (folder: string): string => Buffer.from(profileLine(folder)).toString('latin1');

export const hasLine = (file: string, folder: string): boolean => textOf(file).split('\n').includes(lineOf(folder));

/** An alias for a path passes over the PATH. */
export function hasAliasToPath(file: string, program: string): boolean {
  return new RegExp(`^\\s*alias ${program}[= ]["']?[^\\s"']*/`, 'm').test(textOf(file));
}

/** Makes it the last line, since any later one could put another folder first. Tells whether the file changed. */
export function addLine(file: string, folder: string): boolean {
  return rewrite(file, `${withoutLine(textOf(file), folder)}\n${lineOf(folder)}\n`);
}

/** The user may have changed shells since `addLine`. */
export function removeLines(folder: string): void {
  for (const file of [zshrc(), fishConfig(), inHome('.bashrc'), ...loginFiles()])
    rewrite(file, withoutLine(textOf(file), folder));
}

function withoutLine(text: string, folder: string): string {
  const added = `\n${lineOf(folder)}\n`;
  if (text.endsWith(added)) return withoutLine(text.slice(0, -added.length), folder);
  return text.replaceAll(`\n${added}`, '\n').replaceAll(added.slice(1), '');
}

function rewrite(file: string, text: string): boolean {
  if (text === textOf(file)) return false;
  replaceFile(file, Buffer.from(text, 'latin1'));
  return true;
}
