import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../util/digest.js';
import { isWithinAny } from '../util/paths.js';
import { configEntry, gitSettings } from './git/user-config.js';
import type { CommandRequest } from './messages.js';
import { realPathOf } from './paths.js';
import type { Reach } from './reach.js';
import { REGISTRY_FILES, registryLinesOf } from './registry-settings.js';

/** Copies of the user's settings that hold no credential, and the variables that point programs to them. */
export interface UserSettings {
  folder: string;
  env: NodeJS.ProcessEnv;
}

/** Gives a file with this text. It is named by its content, so that no running command sees a file change. */
export function keepIn(folder: string, text: string, extension = ''): string {
  const file = join(folder, sha256(text).slice(0, 16) + extension);
  if (!existsSync(file)) writeFileSync(file, text, { mode: 0o700 });
  return file;
}

export async function copyUserSettings(
  sessionFolder: string,
  { cwd, env }: CommandRequest,
  { home, write, hidden }: Reach,
): Promise<UserSettings> {
  const folder = join(sessionFolder, 'settings');
  mkdirSync(folder, { recursive: true });
  const keep = (text: string): string => keepIn(folder, text);
  const textOf = (file: string): string | undefined => {
    const real = realPathOf(file);
    // A command could have made it a symlink to any file.
    const isSteerable = real !== file && isWithinAny(file, write);
    if (!real || isSteerable || isWithinAny(real, hidden) || !statSync(real).isFile()) return undefined;
    return readFileSync(real, 'utf8');
  };

  const git = await gitSettings(cwd, home, env);
  const ignored = textOf(git.ignoreFile);
  const gitConfig = [
    git.config,
    ignored === undefined ? '' : configEntry('core.excludesfile', keep(ignored)),
    configEntry('http.proxyauthmethod', 'basic'),
    // A worktree outside the sandbox seems to be gone.
    configEntry('gc.worktreepruneexpire', 'never'),
  ];
  const variables: NodeJS.ProcessEnv = { GIT_CONFIG_GLOBAL: keep(gitConfig.join('')) };
  for (const [variable, files] of Object.entries(REGISTRY_FILES)) {
    const text = [env[variable] ?? [], files.map((file) => join(home, file))].flat().map(textOf).find(Boolean);
    if (text) variables[variable] = keep(registryLinesOf(text));
  }
  return { folder, env: variables };
}
