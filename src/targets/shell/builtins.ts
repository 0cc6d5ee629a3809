import type { Meaning, Program } from './program.js';

// Shells, wrappers and what changes the shell itself are known here rather than declared in the policy, so that no
// declaration of the same name can hide what they run.

const SHELL_OPTION: Meaning = { kind: 'data', only: '^(?:pipefail|errexit|nounset|xtrace|verbose|noclobber)$' };
const NEW_VALUE: Meaning = { kind: 'variable' };
const FOLDER: Meaning = { kind: 'directory', only: '^(?![+-]\\d*$)' };
const REPLACEMENT: Meaning = { kind: 'data', opaque: 'given two words, zsh edits the path of the working folder' };
// zsh evaluates such a word as arithmetic, which can run a command.
const COUNT: Meaning = { kind: 'data', only: '^[\\d.]+$' };

const shell: Program = {
  effect: 'read',
  opaque: 'it runs a script, or commands from its input',
  ordered: true,
  switches: '-e -u -x -v -l --login --norc --noprofile',
  flags: {
    '-o': SHELL_OPTION,
    '-c': { kind: 'switch', implies: { opaque: false, operands: [{ kind: 'command', only: '^(?![+-])' }, 'any'] } },
  },
};

const wrapper = (rest: Partial<Program>): Program => ({
  effect: 'read',
  ordered: true,
  switches: '',
  operands: 'program',
  ...rest,
});

const TABLE: Record<string, Program> = {
  'sh bash dash ash ksh zsh': shell,
  'cd pushd': { effect: 'read', switches: '-L -P -e', operands: FOLDER, last: REPLACEMENT, default: '~' },
  'exit return break continue shift': { effect: 'read', operands: COUNT },
  popd: { effect: 'read', operands: 'data' },
  set: {
    effect: 'read',
    switches: '-e -u -x -v -E -C',
    flags: { '-o +o': SHELL_OPTION },
    operands: { kind: 'data', only: '^(?:[^+]|\\+[euxv]+$)' },
  },
  'export declare typeset local': { effect: 'read', switches: '-x -p', operands: NEW_VALUE },
  unset: { effect: 'read', switches: '-v', operands: NEW_VALUE },
  read: {
    effect: 'read',
    switches: '-r -s',
    flags: { '-d -p': 'data', '-n -N -t -u': COUNT, '-a': NEW_VALUE },
    operands: NEW_VALUE,
  },
  // `%n` sets a variable.
  printf: {
    effect: 'read',
    ordered: true,
    flags: { '-v': NEW_VALUE },
    operands: [{ kind: 'data', only: '^(?![^]*%[^%a-zA-Z\\\\]*[hjlLtz]*n)' }, 'data'],
  },
  wait: { effect: 'read', switches: '-n', flags: { '-p': NEW_VALUE }, operands: 'data' },
  eval: { effect: 'send', opaque: 'it runs text as a command', operands: 'command' },
  'source .': { effect: 'send', opaque: 'it runs a script' },
  'alias trap hash enable shopt setopt let readonly mapfile readarray getopts bind complete compgen fc jobs': {
    effect: 'send',
    opaque: 'it can change what the shell runs',
  },
  'print integer float autoload zmodload emulate unsetopt disable functions repeat vared zparseopts sched': {
    effect: 'send',
    opaque: 'in zsh it can change what the shell runs',
  },

  env: wrapper({
    switches: '-0',
    flags: {
      '- -i --ignore-environment': { kind: 'switch', opaque: 'it clears HOME and PATH' },
      '-u --unset': { kind: 'data', only: '^(?!HOME$|PATH$)' },
      '-C --chdir': 'directory',
    },
  }),
  'sudo doas': wrapper({ switches: '-n -E -H -k -S --non-interactive', flags: { '-u --user -g --group': 'data' } }),
  timeout: wrapper({
    switches: '-v --verbose --foreground --preserve-status',
    flags: { '-s --signal -k --kill-after': 'data' },
    operands: ['data', 'program'],
  }),
  command: wrapper({ switches: '-p', flags: { '-v -V': { kind: 'switch', implies: { operands: 'data' } } } }),
  'builtin exec nohup busybox noglob nocorrect': wrapper({}),
  time: wrapper({ switches: '-p -v -l -a', flags: { '-f --format': 'data', '-o --output': 'output' } }),
  nice: wrapper({ flags: { '-n --adjustment': 'data' } }),
  ionice: wrapper({ flags: { '-c -n': 'data' } }),
  stdbuf: wrapper({ flags: { '-i -o -e': 'data' } }),
  setsid: wrapper({ switches: '-f -w' }),
  xargs: wrapper({
    effect: 'send',
    opaque: 'it takes arguments from its input',
    switches: '-0 -r -t -x --null --no-run-if-empty',
    flags: { '-n -L -P -s -d -E -I --max-args --max-procs --delimiter': 'data', '-a --arg-file': 'input' },
  }),
};

const BUILTINS = new Map(
  Object.entries(TABLE).flatMap(([names, program]) => names.split(' ').map((name) => [name, program])),
);

const INTERPRETER =
  /^(?:python|pypy|ipython|node|nodejs|deno|bun|tsx|ts-node|ruby|irb|perl|php|lua|luajit|tclsh|expect|Rscript|R|julia|java|groovy|osascript|pwsh|powershell|fish|csh|tcsh|mksh|nu)[\d.]*$/;
const SYSTEM_FOLDER = /^(?:(?:\/usr|\/usr\/local|\/opt\/homebrew)?\/s?bin\/)?$/;
const UNDECLARED: Program = { effect: 'send', isUnknown: true };
const INTERPRETED = 'an interpreter runs code that cannot be checked';

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** How to read the words of the program `name`. `/bin/cat` is `cat`, but `./cat` could be anything. */
export function programNamed(name: string, programs: Record<string, Program>): Program {
  const base = baseName(name);
  const isSystem = SYSTEM_FOLDER.test(name.slice(0, name.length - base.length));
  const key = [name, ...(isSystem ? [base] : [])].find((candidate) => Object.hasOwn(programs, candidate));
  const declared = key === undefined ? undefined : programs[key];
  const builtin = BUILTINS.get(base);
  if (builtin) {
    const effect = declared?.effect ?? (isSystem ? builtin.effect : 'send');
    return effect === builtin.effect ? builtin : { ...builtin, effect };
  }
  const program = declared ?? UNDECLARED;
  return INTERPRETER.test(base) && !program.opaque ? { ...program, opaque: INTERPRETED } : program;
}
