import { posix } from 'node:path';
import { z } from 'zod';
import type { Target } from '../schema/target.js';
import { foldedName, isAscii } from '../util/folded-name.js';
import { entryOf } from '../util/maps.js';
import type { Bundle } from './bundle.js';

/** What must be kept from the agent on this machine. Paths are absolute, with symlinks resolved. */
export const siteSchema = z.object({
  private: z.array(z.string()).describe("Zonegate's home, and whatever else no call may name"),
  readOnly: z.array(z.string()).describe("Zonegate's own code, which calls may read but not change"),
  settings: z
    .array(z.string())
    .optional()
    .describe('The files that `setup` has put a guard into, which no call may change'),
  ports: z.array(z.int()).describe('The ports of the API'),
  userHome: z.string().describe('The folder of the user whom the agent runs as'),
});
export type Site = z.infer<typeof siteSchema>;

function foldersAbove(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === path ? [] : [parent, ...foldersAbove(parent)];
}

function byFirstSegment(runs: string[]): Record<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const run of runs) entryOf(groups, run.split('/')[1] ?? '', () => []).push(run);
  return Object.fromEntries(groups);
}

/** The files that `setup` wrote, and that the policy does not know by their names. */
export function unusualSettings({ settings = [] }: Site, { guard_files }: Bundle['config']): string[] {
  return settings.filter((file) => !guard_files.some((name) => file.endsWith(`/${name}`)));
}

/** Rego's `data`, with every path in the one form that `guards.rego` compares. */
export function dataOf({ config }: Bundle, site: Site): object {
  const asFolder = (path: string): string => foldedName(posix.join('/', path, '/'));
  const setOf = (paths: string[]): object => Object.fromEntries(paths.map((path) => [asFolder(path), true]));
  const guardFolders = config.guard_files.filter((file) => file.includes('/')).map(posix.dirname);
  const anchors = [...site.private, ...site.readOnly, site.userHome];
  const settings = unusualSettings(site, config);
  return {
    config: { ...config, words: undefined },
    site: {
      private: site.private.map(asFolder),
      read_only: [...site.readOnly, ...settings].map(asFolder),
      above_settings: setOf(settings.flatMap(foldersAbove)),
      above: setOf([site.userHome, ...anchors.flatMap(foldersAbove)]),
      above_private: setOf(site.private.flatMap(foldersAbove)),
      ports: site.ports.map((port) => (port === 80 || port === 443 ? '' : String(port))),
      guard_files: byFirstSegment(config.guard_files.map(asFolder)),
      guard_folders: [...new Set(guardFolders.map(asFolder))],
      guard_programs: ['zonegate', ...config.guard_programs].map(asFolder),
      instruction_parents: config.instruction_parents.map(asFolder),
      instruction_files: byFirstSegment(config.instruction_files.map(asFolder)),
      workspace_instructions: byFirstSegment(config.workspace_instructions.map(asFolder)),
      instruction_folders: byFirstSegment(config.instruction_folders.map(asFolder)),
    },
  };
}

/** The folded form of each name in a call that Rego's `lower` would not fold. */
export function foldedNamesIn(targets: Target[], cwd = ''): Record<string, string> {
  const names = targets.flatMap(({ kind, value, spelled = '', reads = [], words = [] }) =>
    kind === 'path' ? [value, spelled] : [...reads, words[0] ?? ''],
  );
  return Object.fromEntries([cwd, ...names].flatMap((name) => (isAscii(name) ? [] : [[name, foldedName(name)]])));
}
