import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { holdsPassword } from '../environment.js';
import { findProgram } from '../programs.js';

// A list of what is kept, since any other key may hold a token. Signing is left out, as its keys are out of reach.
const EVERYDAY_KEYS =
  /^(?:(?:user|author|committer)\.(?:name|email)|init\.defaultbranch|core\.(?:autocrlf|eol|safecrlf|ignorecase|quotepath|whitespace|commentchar|abbrev)|(?:color|advice|status|log|pull|rebase|rerere|fetch|branch|tag(?=\.sort))\.[a-z.]+|merge\.(?:ff|conflictstyle)|diff\.(?:algorithm|renames)|safe\.directory|filter\.lfs\.\w+|alias\.[\w-]+)$/;

export interface GitSettings {
  /** The user's global settings without credentials, as a config file. */
  config: string;
  /** Where their global ignore rules are. Without those, `git add -A` would add what they never commit. */
  ignoreFile: string;
}

/** Asks git, in `cwd`, so that conditional includes give the name that the user has in this project. */
export async function gitSettings(cwd: string, home: string, env: NodeJS.ProcessEnv): Promise<GitSettings> {
  const entries = await globalEntries(cwd, home, env);
  const named = entries.findLast(([key]) => key === 'core.excludesfile')?.[1].replace(/^~(?=\/)/, home);
  const kept = entries.filter(
    ([key, value]) => EVERYDAY_KEYS.test(key) && !value.startsWith('!') && !holdsPassword(value),
  );
  return {
    config: kept.map(([key, value]) => configEntry(key, value)).join(''),
    ignoreFile: named ?? join(env.XDG_CONFIG_HOME || join(home, '.config'), 'git', 'ignore'),
  };
}

export function configEntry(key: string, value: string): string {
  const [section, ...rest] = key.split('.');
  const name = rest.pop();
  const subsection = rest.length > 0 ? ` "${rest.join('.')}"` : '';
  return `[${section}${subsection}]\n\t${name} = "${value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`;
}

async function globalEntries(cwd: string, home: string, from: NodeJS.ProcessEnv): Promise<[string, string][]> {
  const git = findProgram('git');
  if (!git) return [];
  const env = { HOME: home, XDG_CONFIG_HOME: from.XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL: from.GIT_CONFIG_GLOBAL };
  const listing = await new Promise<string>((resolve) => {
    // It fails where the user has no settings, which is the same as an empty list.
    execFile(git, ['config', '--global', '--includes', '--list', '-z'], { cwd, env, timeout: 5000 }, (_, stdout) =>
      resolve(stdout),
    );
  });
  return listing.split('\0').map((entry) => {
    const [key = '', ...lines] = entry.split('\n');
    return [key, lines.length > 0 ? lines.join('\n') : 'true'];
  });
}
