import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { REGISTRIES, registryRules, remoteRules } from '../grants/registries.js';
import {
  describeReadOnlyWorkspaceGrant,
  describeWorkspaceGrant,
  readOnlyWorkspaceGrant,
  type WorkspaceTerms,
  workspaceGrant,
} from '../grants/workspace.js';
import { type Place, parsePath } from '../targets/kinds/path.js';
import { ZonegateError } from '../util/errors.js';
import { listOf, repeated } from './options.js';

export interface WorkspaceOptions {
  workspace?: string;
  readOnly?: boolean;
  registry?: string[];
  remotes?: boolean;
  unconfined?: boolean;
  uses?: number;
  path?: string[];
}

export function addWorkspaceOptions(command: Command): Command {
  const registries = Object.keys(REGISTRIES).join(', ');
  return command
    .option('--workspace <dir>', 'everyday file and shell work, from any origin, inside this folder only')
    .option('--registry <name>', `with --workspace: confined commands may reach ${registries} or a URL`, repeated)
    .option('--remotes', "with --workspace: confined commands may reach the hosts of the repository's remotes")
    .option('--unconfined', "with --workspace: test and build tools may run the project's code with no sandbox")
    .addOption(
      new Option('--read-only', 'with --workspace or --path: only reading, and commands that only read').conflicts([
        'registry',
        'remotes',
        'unconfined',
      ]),
    );
}

/** The workspace grant that the options ask for, and what it means in plain words. */
export function workspaceTermsFrom(
  options: WorkspaceOptions,
  place: Place,
): (WorkspaceTerms & { summary: string }) | undefined {
  const { workspace, readOnly, registry, remotes, unconfined = false } = options;
  if (workspace === undefined) {
    const [stray] =
      Object.entries({ 'read-only': readOnly && !options.path, registry, remotes, unconfined }).find(
        ([, isSet]) => isSet,
      ) ?? [];
    if (stray) throw new ZonegateError('invalid_request', `--${stray} needs --workspace`);
    return undefined;
  }
  if (options.uses !== undefined) {
    throw new ZonegateError(
      'invalid_request',
      '--workspace cannot have --uses, since a sandbox cannot count what a command opens. Limit it with --for or --session',
    );
  }
  const folder = folderOf(workspace, place);
  if (readOnly) return { ...readOnlyWorkspaceGrant(folder), summary: describeReadOnlyWorkspaceGrant(folder) };
  const sites = [...(listOf(registry) ?? []).flatMap(registryRules), ...(remotes ? remotesOf(folder) : [])];
  const choices = { unconfined, sites: [...new Map(sites.map((rule) => [rule.match, rule])).values()] };
  return { ...workspaceGrant(folder, choices), summary: describeWorkspaceGrant(folder, choices) };
}

function remotesOf(folder: string): WorkspaceTerms['allow'] {
  const { stdout } = spawnSync('git', ['-C', folder, 'config', '--local', '--get-regexp', '^remote\\..*\\.url$'], {
    encoding: 'utf8',
  });
  const rules = (stdout ?? '').split('\n').flatMap((line) => remoteRules(line.slice(line.indexOf(' ') + 1)));
  if (rules.length > 0) return rules;
  throw new ZonegateError('invalid_request', `--remotes: ${folder} has no git remote over HTTP or HTTPS`);
}

function folderOf(spelling: string, place: Place): string {
  const { value } = parsePath(spelling, place);
  if (!statSync(value, { throwIfNoEntry: false })?.isDirectory() || value.includes('*')) {
    throw new ZonegateError('invalid_request', `--workspace: ${value} is not a folder, or has a * in its name`);
  }
  return value;
}
