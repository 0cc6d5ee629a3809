import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { GitCall } from './call.js';
import { NEW_BRANCH } from './changed-files.js';
import { changesBetween, isFree, parseSettings, type Settings } from './free-settings.js';

/** A call cannot be done in the sandbox, because it would have to change `what`. */
export class Blocked extends Error {
  constructor(readonly what: string[]) {
    super();
  }
}

const settingsIn = (git: GitCall, file: string): Settings =>
  parseSettings(git.ask('config', '--file', file, '--list', '-z'));

/** Whether a call may change settings. Throws if it would, beside other work, change one that is not free. */
export function changesSettings(git: GitCall, config: string): boolean {
  const words = git.words(git.subcommand === 'branch' ? '' : NEW_BRANCH);
  const [first = '', ...rest] = words.operands;
  const blockedIf = (isBlocked: boolean): false => {
    if (isBlocked) throw new Blocked([config]);
    return false;
  };
  switch (git.subcommand) {
    case 'config':
      return true;
    case 'checkout':
    case 'switch':
      return words.has(`${NEW_BRANCH} -t --track`) || (first !== '' && !git.resolve(first));
    case 'branch': {
      if (!words.has('-m -M --move -c -C --copy -d -D --delete')) return true;
      const settings = settingsIn(git, config);
      const names = [...words.operands, ...(rest.length === 0 ? [git.ask('branch', '--show-current')] : [])];
      const own = [...settings].filter(([key]) => names.some((name) => key.startsWith(`branch.${name}.`)));
      return !blockedIf(own.some((setting) => !isFree(setting, settings)));
    }
    case 'remote':
      return blockedIf(/^(?:add|rename|remove|rm|set-url|set-branches)$/.test(first));
    case 'sparse-checkout':
      return blockedIf(/^(?:init|set|add|reapply|disable)$/.test(first));
    case 'submodule': {
      const registers = first === 'init' || (first === 'update' && words.has('--init'));
      const isNew = (): boolean => /^-/m.test(git.ask('submodule', 'status', '--', ...rest));
      return blockedIf(/^(?:add|deinit|sync|set-url|absorbgitdirs)$/.test(first) || (registers && isNew()));
    }
    default:
      return false;
  }
}

/**
 * Runs a call with a copy of the repository's settings, and has the manager carry over what it changed. All else
 * is shared through symlinks, as git's own `git-new-workdir` does it.
 */
export async function runOnCopy(git: GitCall, common: string, socket: string): Promise<number> {
  const copy = mkdtempSync('/tmp/git-settings-');
  const config = join(common, 'config');
  try {
    const copied = ['config', 'HEAD'];
    for (const name of new Set([...readdirSync(common), 'packed-refs']))
      (copied.includes(name) ? copyFileSync : symlinkSync)(join(common, name), join(copy, name));
    const headOf = (): string => readFileSync(join(copy, 'HEAD'), 'utf8');
    const [before, head] = [settingsIn(git, join(copy, 'config')), headOf()];
    const status = await git.run({ GIT_COMMON_DIR: copy });

    // Renaming a branch moves the HEAD that git takes for the main work tree's.
    if (headOf() !== head) git.ask('--git-dir', common, 'symbolic-ref', 'HEAD', headOf().replace('ref:', '').trim());
    const changes = changesBetween(before, settingsIn(git, join(copy, 'config')));
    const closed = changes.filter((change) => !isFree(change, before));
    if (closed.length > 0) throw new Blocked(closed.map(([key]) => `the setting ${key}`));
    const complaint = changes.length > 0 && (await text(connect(socket).end(JSON.stringify({ config, changes }))));
    if (complaint) throw new Error(`Git ran, but its settings were not saved. ${complaint}`);
    return status;
  } finally {
    rmSync(copy, { recursive: true });
  }
}
