import { existsSync, readFileSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { readChoices } from '../../client/adapters/hooks/choices.js';
import { wrapperFile } from '../../client/adapters/hooks/wrapping.js';
import { quoted } from '../../util/quote.js';
import { noteIfMissing } from './made.js';
import { replaceFile } from './settings-file.js';

/** The host's own rules, which let it start the wrapper. */
export interface WrapperRules {
  file: string;
  text: string;
}

const LAUNCHER = fileURLToPath(new URL('../wrapped.cjs', import.meta.url));

/** Starts a script of Zonegate's. A project's NODE_OPTIONS is for its commands, and could load its code outside. */
export function execNode(script: string, connection: string): string {
  return `ZONEGATE_NODE_OPTIONS=$NODE_OPTIONS NODE_OPTIONS= exec ${[process.execPath, script, connection].map(quoted).join(' ')}`;
}

const scriptFor = (connection: string): string => `#!/bin/sh\n${execNode(LAUNCHER, connection)} "$@"\n`;

/** Writes the script that runs a host's commands, and the rules for it. Removes both if commands are not confined. */
export function installWrapper(connection: string, rules: WrapperRules): void {
  if (readChoices(connection).confine) {
    replaceFile(wrapperFile(connection), scriptFor(connection), 0o700);
    noteIfMissing(connection, rules.file);
    replaceFile(rules.file, rules.text);
  } else for (const file of [rules.file, wrapperFile(connection)]) rmSync(file, { force: true });
}

export function wrapperProblems(host: string, connection: string, rules: WrapperRules): string[] {
  if (!readChoices(connection).confine) return [];
  return changedFiles(host, [rules, { file: wrapperFile(connection), text: scriptFor(connection) }]);
}

export function changedFiles(host: string, written: { file: string; text: string }[]): string[] {
  return written
    .filter(({ file, text }) => !existsSync(file) || readFileSync(file, 'utf8') !== text)
    .map(({ file }) => `${file} is missing or has changed. Run: zonegate setup ${host}`);
}
