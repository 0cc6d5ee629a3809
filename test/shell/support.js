import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { localFileSystem, snapshotOf } from '../../src/targets/kinds/file-system.js';
import { analyzeCommand } from '../../src/targets/shell/analyze.js';
import { declarationsSchema, mergeDeclarations } from '../../src/targets/tools/declarations.js';
import { parseYaml } from '../../src/util/yaml.js';

const folder = new URL('../../policies/tools/', import.meta.url);

export const shipped = mergeDeclarations(
  ...readdirSync(folder)
    .filter((name) => name.startsWith('programs-'))
    .map((name) => parseYaml(declarationsSchema, readFileSync(new URL(name, folder), 'utf8'), name)),
).programs;

/** A scratch folder with `files` in it. A value is a file's text, or `{ symlink }`. */
export function scratch(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'zonegate-shell-')));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    if (content.symlink) symlinkSync(content.symlink, join(root, name));
    else writeFileSync(join(root, name), content, { mode: 0o755 });
  }
  return root;
}

export function analyze(command, cwd, programs = shipped) {
  const files = snapshotOf({ ...localFileSystem, home: '/home/me' });
  return analyzeCommand(command, { programs, param: 'command', place: { files, cwd } });
}

/**
 * Targets in a few words each, sorted. A program is its name, with `?` if it is opaque, or `*` if only for worked-out
 * expansions. A path is its effect and its place below `root`.
 */
export function brief(targets, root) {
  const lines = targets
    .filter(({ tentative }) => !tentative)
    .map(({ kind, value, words, opaque, expanded, effect, invalid }) => {
      if (invalid) return `invalid ${kind}`;
      if (kind === 'command') return `${words[0] ?? ''}${opaque ? (expanded ? '*' : '?') : ''}`;
      return kind === 'path' ? `${effect} ${value.replace(`${root}/`, '').replace(root, '.')}` : `${kind} ${value}`;
    });
  return [...new Set(lines)].sort();
}
