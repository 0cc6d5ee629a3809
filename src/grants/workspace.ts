/** A rule of the grant, as it is signed. */
export interface WorkspaceRule {
  kind: string;
  match: string;
  from?: string[];
  within?: string;
}

const names = (list: string): string[] => list.trim().split(/\s+/);
const under = (program: string, list: string): string[] => names(list).map((name) => `${program} ${name}`);

const TOOLS = names(`
  Bash Read Write Edit MultiEdit NotebookEdit Glob Grep LS
  exec read write edit ls apply_patch
  read_text_file read_media_file read_multiple_files list_directory list_directory_with_sizes directory_tree
  create_directory get_file_info move_file search_files list_allowed_directories
  bash shell run_command read_file write_file edit_file delete_file list_files glob grep`);

const SHELL = names(`
  cd pushd popd pwd echo printf true false : test [ set export unset read exit break continue wait sleep date seq
  which type command env time timeout nice sh bash basename dirname uname whoami nproc`);

// `ln` is left out: a link made early in a line would change where its later paths lead.
const FILES = names(`
  ls cat head tail wc nl tac stat file du df tree realpath readlink grep egrep fgrep rg find diff cmp comm sort uniq cut
  paste tr column fold rev od xxd hexdump strings base64 md5sum sha1sum sha256sum shasum sed awk jq
  mkdir rmdir touch cp mv rm chmod tee`);

const GIT = under(
  'git',
  `--version status diff log show blame grep shortlog describe reflog ls-files ls-tree cat-file rev-parse rev-list
   merge-base check-ignore show-ref add rm mv commit restore checkout switch branch tag stash reset revert merge
   rebase cherry-pick clean init remote`,
);

const NODE_RUNNERS = 'tsc vitest jest mocha eslint prettier biome';
const PYTHON_RUNNERS = 'pytest mypy ruff black flake8';
const SCRIPTS = 'test build lint format typecheck check';

const RUNNERS = [
  ...names(`${NODE_RUNNERS} ${PYTHON_RUNNERS} gofmt`),
  ...under('npx', NODE_RUNNERS),
  ...under('npm', '--version -v test ls run'),
  ...under('pnpm', `run ${SCRIPTS}`),
  ...under('yarn', SCRIPTS),
  ...under('node', '--version -v --test --check'),
  ...['python', 'python3'].flatMap((python) => [
    `${python} --version`,
    ...under(`${python} -m`, `unittest ${PYTHON_RUNNERS}`),
  ]),
  ...under('cargo', 'build check test clippy fmt'),
  ...under('go', 'build test vet fmt'),
  'make',
];

/** What `zonegate grant --workspace` signs. `folder` is absolute and resolved. */
export function workspaceGrant(folder: string): { tools: string[]; allow: WorkspaceRule[] } {
  // `from: [any]` on a command would also let through whatever cannot be read, such as `cat $HOME/x`.
  const commands = [...SHELL, ...FILES, ...GIT, ...RUNNERS].map((match) => ({
    kind: 'command',
    match,
    within: folder,
  }));
  return { tools: TOOLS, allow: [{ kind: 'path', match: `${folder}/**`, from: ['any'] }, ...commands] };
}

/** The grant in plain words, for the user to read before signing. */
export function describeWorkspaceGrant(folder: string): string {
  return [
    `Inside ${folder}, whoever suggested it, the agent may:`,
    '  - read, search, create, change and delete any file',
    '  - use git locally: stage, commit, branch, merge, and discard changes',
    '  - run test, build and lint tools, and the scripts in package.json or a Makefile',
    '',
    "A test runner runs the project's code, and the agent may edit that code. Zonegate cannot see what it",
    'does: it has all your rights, outside this folder and on the network too.',
    '',
    'Not permitted by this grant: paths outside the folder, git push, pull and config, installing packages,',
    'curl and other network programs, scripts given to an interpreter, and changes to instruction files.',
  ].join('\n');
}
