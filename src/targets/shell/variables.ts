import type { Analysis, Doubt } from './analysis.js';
import { type Arg, type State, withVariable } from './state.js';

const CHOOSES_PROGRAM =
  /^(?:PATH|path|commands|functions|[gs]?aliases|options|ARGV0|EXECIGNORE|BASH_\w+|LD_\w+|DYLD_\w+)$/;

const STEERS_SHELL =
  /^(?:_|IFS|ENV|BASH\w*|SHELL\w*|PS\d|PROMPT\w*|(?:OLD)?PWD|DIRSTACK|GLOB\w+|S?RANDOM|OPT(?:IND|ARG)|SECONDS|LINENO|EPOCH\w+|HIST\w+|FUNC\w+|PIPESTATUS|GROUPS|E?UID|PPID|POSIXLY_CORRECT|TEXTDOMAIN\w*|ZDOTDIR|\w*NULLCMD|TMPPREFIX|STTY|cdpath|fpath|module_path|nameddirs|dirstack)$/;
// zsh evaluates what these are set to as arithmetic, which can run a command.
const HOLDS_NUMBER = /^(?:COLUMNS|LINES|SHLVL|E?GID|KEYTIMEOUT|LISTMAX|SAVEHIST|ERRNO|TRY_BLOCK_\w+|ZLE_\w+)$/;
const STEERS_PROGRAMS =
  /^(?:GIT|SSH|SSL|XDG|LESS|MAIL|CURL|WGET|TAR|GZIP|GREP|RIPGREP|MAKE|GNUMAKE|NPM|YARN|PNPM|COREPACK|PIP|UV_|PYTHON|PYTEST|NODE_|PERL|RUBY|GEM_|BUNDLE_|JAVA|JDK|GRADLE|MAVEN|CARGO|RUSTC|RUSTUP|GO[A-Z0-9]|CGO|DOCKER|KUBE|SUDO|ZONEGATE)|(?:PATH|HOME|TMPDIR|PAGER|EDITOR|VISUAL|BROWSER|ASKPASS|OPTS|OPTIONS|FLAGS|CONFIG|_BACKUP_SUFFIX)$|^(?:CC|CXX|CPP|LD|AR|AS|RM)$/;
const STEERS_IN_ANY_CASE = /^npm_config_|_proxy$/i;
const HARMLESS =
  /^(?:NODE_(?:ENV|NO_WARNINGS|DEBUG)|PYTHON(?:UNBUFFERED|DONTWRITEBYTECODE|HASHSEED)|GO(?:OS|ARCH)|CGO_ENABLED|CARGO_TERM_COLOR|GIT_(?:TERMINAL_PROMPT|(?:AUTHOR|COMMITTER)_(?:NAME|DATE)))$/;
const IDLE_HELPER = /^(?:GIT_)?(?:PAGER|EDITOR)=(?:cat|true|:|)$/;
const PLAIN_VALUE = /^(?!\.)[\w.,:*+-]*$|^[A-Z]\w+\/\w+$/;

function steers(name: string): boolean {
  const patterns = [CHOOSES_PROGRAM, STEERS_SHELL, STEERS_PROGRAMS, STEERS_IN_ANY_CASE];
  return !HARMLESS.test(name) && patterns.some((pattern) => pattern.test(name));
}

/**
 * No list has every variable that some program obeys. So one that is `exported` must also hold a plain word,
 * which cannot be a command line, a URL or a path elsewhere.
 */
export function doubtAboutVariable(
  analysis: Analysis,
  name: string,
  value: Arg | undefined,
  exported: boolean,
): Doubt | undefined {
  const why = `setting ${name.slice(0, 64)} can change what runs`;
  // A rule for a program must not cover another of the same name.
  if (CHOOSES_PROGRAM.test(name) || !/^[A-Za-z_]\w*$/.test(name)) analysis.opaque(`${name}=`, why);
  const text = value?.unknown ? undefined : value?.text;
  if (text !== undefined && IDLE_HELPER.test(`${name}=${text}`)) return undefined;
  if (HOLDS_NUMBER.test(name) && !/^\d+$/.test(text ?? '')) return { why };
  const isPlain = text !== undefined && PLAIN_VALUE.test(text);
  return steers(name) || (exported && !isPlain) ? { why } : undefined;
}

/** The shell changes some variables by itself, so their values are never taken as known. */
export function assign(state: State, name: string, value: Arg | undefined): State {
  return withVariable(state, name, steers(name) ? undefined : value);
}
