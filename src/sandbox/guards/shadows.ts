import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { entryAt } from '../paths.js';

// Packages and projects take any other name, such as `convert`, `which` or `test`. A command could forge whatever
// shows a program to be a package's, so only the name counts.
const SHADOWS = new Set(
  [
    // Agents, and what they start.
    'zonegate claude codex gemini openclaw node rg bwrap socat nsenter',
    // What a shell, its prompt or git starts unasked.
    'sh bash dash zsh fish env direnv mise starship zoxide fzf tput stty tty dircolors lesspipe locale getent less more pager editor',
    // What holds or asks for credentials.
    'git git-lfs git-upload-pack git-receive-pack gh glab ssh ssh-add ssh-agent ssh-keygen scp sftp rsync gpg pass sudo su doas passwd docker podman kubectl',
    // What people type, and scripts use, without a thought of the project.
    'ls cat cp mv rm mkdir rmdir ln chmod chown touch stat readlink realpath dirname basename mktemp dd du df mount',
    'grep egrep fgrep sed awk gawk perl find xargs head tail cut tr sort uniq wc tee diff cmp expr seq base64 sha256sum jq',
    'date sleep timeout nohup uname hostname id whoami ps pgrep pkill top htop clear man make cc gcc tar gzip gunzip unzip',
    'curl wget ping ip vi vim nvim nano emacs code tmux screen xdg-open systemctl journalctl apt apt-get dpkg dnf brew',
  ].flatMap((names) => names.split(' ')),
);

/** Whether a program of this name, early on a PATH, would start in place of one that has nothing to do with the project. */
export const isShadow = (name: string): boolean => SHADOWS.has(name);

export function shadowsIn(folder: string): string[] {
  try {
    const paths = readdirSync(folder)
      .filter(isShadow)
      .map((name) => join(folder, name));
    return paths.filter(mayRun);
  } catch {
    return [];
  }
}

/** What a link leads to can change where no watch sees it. */
function mayRun(path: string): boolean {
  const stats = entryAt(path);
  return stats !== undefined && (stats.isSymbolicLink() || (stats.isFile() && (stats.mode & 0o111) !== 0));
}
