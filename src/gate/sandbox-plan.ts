import { posix } from 'node:path';
import type { Config } from '../policy/config.js';
import type { Policy } from '../policy/policy.js';
import { unusualSettings } from '../policy/site.js';
import type { InputRule } from '../schema/policy-input.js';
import type { SandboxPlan } from '../schema/sandbox.js';
import { trimEnd } from '../targets/kinds/text.js';
import { readableFolders } from './confinement.js';

/** @param rules The path rules of a tool's live grants that have no use count. */
export function planOf(
  rules: InputRule[],
  policy: Policy,
): Omit<SandboxPlan, 'projects' | 'urls' | 'coming' | 'observed'> {
  const { site, config } = policy;
  const open = rules.filter(({ from, params, line }) => from?.includes('any') && !params && !line);
  const placesOf = (some: InputRule[]): string[] => [
    ...new Set(some.flatMap(({ below, equals }) => (below ? trimEnd(below, '/') || '/' : (equals ?? [])))),
  ];
  const write = placesOf(open.filter(({ effect }) => effect !== 'read'));
  const atTop = config.workspace_instructions.filter((name) => name.endsWith('.md'));
  return {
    write,
    read: [...placesOf(open.filter(({ effect }) => effect === 'read')), ...readableFolders(policy)],
    home: site.userHome,
    private: site.private,
    readOnly: [
      ...site.readOnly,
      ...unusualSettings(site, config),
      ...write.flatMap((folder) => atTop.map((name) => `${folder}/${name}`)),
    ],
    guarded: guardedListsOf(config),
  };
}

export function guardedListsOf({
  guard_files,
  instruction_files,
  instruction_folders,
}: Config): SandboxPlan['guarded'] {
  return {
    names: [...guard_files, ...instruction_files],
    markdownFolders: instruction_folders,
    closedFolders: [...new Set(guard_files.filter((name) => name.includes('/')).map((name) => posix.dirname(name)))],
  };
}
