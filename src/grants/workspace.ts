/** A rule of the grant, as it is signed. */
export interface WorkspaceRule {
  kind: string;
  match: string;
  from?: string[];
  within?: string;
  effect?: 'read';
}

export interface WorkspaceTerms {
  tools: string[];
  allow: WorkspaceRule[];
}

export interface WorkspaceChoices {
  /** Programs that run the project's code may do so outside a sandbox. */
  unconfined?: boolean;
  /** The rules for the registries and remotes that confined commands may reach. */
  sites?: WorkspaceRule[];
}

const names = (list: string): string[] => list.trim().split(/\s+/);
const under = (program: string, list: string): string[] => names(list).map((name) => `${program} ${name}`);

// A shell is among these, since the rules decide what it may run.
const READING_TOOLS = names(`
  Bash Monitor Read Glob Grep LS
  exec read ls
  read_text_file read_media_file read_multiple_files list_directory list_directory_with_sizes directory_tree
  get_file_info search_files list_allowed_directories resources/read
  view_image grep_search
  bash shell run_command run_shell_command read_file list_files glob grep`);

const WRITING_TOOLS = names(`
  Write Edit MultiEdit NotebookEdit
  write edit apply_patch replace
  create_directory move_file write_file edit_file delete_file`);

const SHELL = names(`
  cd pushd popd pwd echo printf true false : test [ set export unset read exit break continue wait sleep date seq
  which type command env time timeout nice sh bash basename dirname uname whoami nproc`);

const READERS = names(`
  ls cat head tail wc nl tac stat file du df tree realpath readlink grep egrep fgrep rg find diff cmp comm sort uniq cut
  paste tr column fold rev od xxd hexdump strings base64 md5sum sha1sum sha256sum shasum sed awk jq`);

// `ln` is left out: a link made early in a line would change where its later paths lead.
const WRITERS = names('mkdir rmdir touch cp mv rm chmod tee');

// `stash`, `remote` and `reflog` also write, which a read-only rule tells from the command's effect.
const READING_GIT = under(
  'git',
  `--version status diff log show blame grep shortlog describe ls-files ls-tree cat-file rev-parse rev-list merge-base
   check-ignore show-ref stash remote reflog`,
);

const WRITING_GIT = under(
  'git',
  'add rm mv commit restore checkout switch branch tag reset revert merge rebase cherry-pick clean init',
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

const READING_COMMANDS = [...SHELL, ...READERS, ...READING_GIT];

/** What `zonegate grant --workspace` signs. `folder` is absolute and resolved. */
export function workspaceGrant(folder: string, { unconfined, sites = [] }: WorkspaceChoices = {}): WorkspaceTerms {
  const commands = [...READING_COMMANDS, ...WRITERS, ...WRITING_GIT, ...(unconfined ? RUNNERS : [])];
  return { tools: [...READING_TOOLS, ...WRITING_TOOLS], allow: [...rulesWithin(folder, commands), ...sites] };
}

/** The same with `--read-only`. A list of programs would not do alone: `cat` can redirect, and `sed` can edit. */
export function readOnlyWorkspaceGrant(folder: string): WorkspaceTerms {
  const rules = rulesWithin(folder, READING_COMMANDS);
  return { tools: READING_TOOLS, allow: rules.map((rule) => ({ ...rule, effect: 'read' })) };
}

function rulesWithin(folder: string, commands: string[]): WorkspaceRule[] {
  return [
    { kind: 'path', match: `${folder}/**`, from: ['any'] },
    // `from: [any]` on a command would also let through whatever cannot be read, such as `cat $HOME/x`.
    ...commands.map((match) => ({ kind: 'command', match, within: folder })),
  ];
}

/** The grant in plain words, for the user to read before signing. */
export function describeWorkspaceGrant(folder: string, { unconfined, sites = [] }: WorkspaceChoices = {}): string {
  const hosts = sites.map(({ match }) => new URL(match).host).join(', ');
  const outside = unconfined
    ? [
        "With no sandbox, it may also run test, build and lint tools. These run the project's code, which the agent",
        'may edit. That code has all your rights, outside this folder and on the network too.',
      ]
    : ['With no sandbox, it may run only everyday file programs and git.'];
  return [
    `Inside ${folder}, whoever suggested it, the agent may:`,
    '  - read, search, create, change and delete any file',
    '  - use git locally: stage, commit, branch, merge, and discard changes',
    `  - run any command in the sandbox, which ${hosts ? `can send anything to ${hosts}, and reach no other host` : 'has no network'}`,
    '',
    ...outside,
    '',
    'Not permitted by this grant: paths outside the folder, commands that need your credentials, such as',
    'git push and gh, and changes to instruction files.',
  ].join('\n');
}

export function describeReadOnlyWorkspaceGrant(folder: string): string {
  return [
    `Inside ${folder}, whoever suggested it, the agent may:`,
    '  - read, list and search any file',
    '  - run commands that only read, such as cat, grep, find, git status, git log and git diff',
    '',
    'Not permitted by this grant: any change to a file or to the repository, test and build tools, paths',
    'outside the folder, and network programs. Your other grants still apply.',
  ].join('\n');
}
