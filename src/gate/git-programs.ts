import { posix } from 'node:path';
import { UNWATCHED_FOLDER } from '../schema/sandbox-names.js';
import type { Target } from '../schema/target.js';
import type { FileSystem } from '../targets/kinds/file-system.js';
import { ifValid } from '../targets/kinds/invalid-value.js';
import { isFileUrl, type Place, parsePath } from '../targets/kinds/path.js';
import { isWithin, isWithinAny } from '../util/paths.js';
import { type GitSetting, isInclude, repositoriesOf, settingsOf } from './git-settings.js';

const PUSHES = /^(?:git push|gh pr (?:checkout|co|create|new|merge)|gh repo sync|glab mr (?:checkout|create|new))\b/;
const IDLE_HOOK = /\.sample$|^(?:pre-commit|commit-msg|prepare-commit-msg|post-commit)$/;
const NAMES_PROGRAM =
  /^(?:core\.(?:sshcommand|askpass|gitproxy|fsmonitor|alternaterefscommand)|credential\.(?:.*\.)?helper|remote\..*\.(?:receivepack|uploadpack)|gpg\.(?:.*\.)?(?:program|defaultkeycommand)|hook\..*\.command)$/;
const NAMES_REMOTE = /^(?:remote\..*\.(?:push)?url|remote\.pushdefault|branch\..*\.(?:push)?remote)$/;
const REWRITES_URL = /^url\.(.*)\.(?:push)?insteadof$/;
const OVER_NETWORK = /^[^/]*:/;
// Any other program of the system may be one like make, which runs what the working folder holds.
const HELPER = /^(?:git-[\w.-]+|ssh[\w-]*|\w*askpass|gpg\w*|gh|glab|aws|az|gcloud|true|false|yes|no|on|off|[01])$/;
const SYSTEM_PROGRAM = /^[^/]*$|^\/(?:usr|bin|opt\/homebrew|nix|run|snap)\//;

interface Site extends Place {
  cwd: string;
  /** The folders that confined commands are taken to write. */
  project: string[];
}

/**
 * Whether git would start a program that may run the project's code: a hook, which commonly runs its tests, or one that a
 * setting names. A push to a folder also starts those of the repository there.
 *
 * @param paths The paths that the command is given.
 */
export function gitRunsProjectCode({ words = [], cwd }: Target, paths: string[], place: Place): boolean {
  const [program = '', ...rest] = words;
  if (!cwd || !PUSHES.test([posix.basename(program), ...rest].join(' '))) return false;
  const { files } = place;
  const runsCode = (): boolean => {
    const around = repositoryTops(cwd, files);
    // Git reads the paths in its settings from the top of the work tree.
    const site = { files, cwd: around[0] ?? cwd, project: [cwd, ...around, place.cwd ?? cwd] };
    site.project = site.project.filter((folder) => !isWithin(files.home, folder));
    const repositories = repositoriesOf(cwd, files);
    const settings = settingsOf(repositories, files);
    const isRemote = (word: string): boolean => settings.some(([key]) => key === `remote.${word}.url`);
    const named = [...rest.slice(1), ...paths].filter((word) => !isRemote(word) && holdsRepository(word, site));
    const configured = settings.flatMap(destinationIn).filter((url) => url !== '.' && !isRemote(url));
    return (
      startsProgram(repositories, settings, site) ||
      [...named, ...paths, ...configured].some((url) => receivesWithCode(url, site))
    );
  };
  return ifValid(runsCode) ?? true;
}

/** The work trees that hold `folder`, from the nearest on. */
function repositoryTops(folder: string, files: FileSystem): string[] {
  const above = folder === '/' ? [] : repositoryTops(posix.dirname(folder), files);
  return ifValid(() => files.entries(folder))?.includes('.git') ? [folder, ...above] : above;
}

function destinationIn([key, value]: GitSetting): string[] {
  return NAMES_REMOTE.test(key) ? [value] : (REWRITES_URL.exec(key)?.slice(1) ?? []);
}

/** Git tries each of these for a path. */
function foldersMeantBy(path: string, site: Site): string[] {
  return [path, `${path}.git`].map((spelling) => parsePath(spelling, site).value);
}

function holdsRepository(word: string, site: Site): boolean {
  const names = ifValid(() => foldersMeantBy(word, site).flatMap((folder) => site.files.entries(folder) ?? []));
  return names?.some((name) => name === 'HEAD' || name === '.git') ?? false;
}

function receivesWithCode(url: string, site: Site): boolean {
  if (url.startsWith('ext::')) return true;
  if (OVER_NETWORK.test(url) && !isFileUrl(url)) return false;
  if (isPlantable(url, site)) return true;
  return foldersMeantBy(url, site).some((folder) => {
    const repositories = site.files.entries(folder) ? repositoriesOf(folder, site.files) : [];
    return startsProgram(repositories, settingsOf(repositories, site.files), site);
  });
}

function startsProgram(repositories: string[], settings: GitSetting[], site: Site): boolean {
  const hasHook = (folder: string): boolean =>
    (site.files.entries(parsePath(folder, site).value) ?? []).some((name) => !IDLE_HOOK.test(name));
  const isRisky = ([key, value]: GitSetting): boolean => {
    if (key === 'core.hookspath') return value !== '' && (isPlantable(value, site) || hasHook(value));
    if (isInclude(key)) return isPlantable(value, site);
    // Each submodule has hooks and settings of its own.
    if (key === 'push.recursesubmodules') return /^(?:on-demand|only)$/.test(value);
    if (!NAMES_PROGRAM.test(key) || value === '') return false;
    const isShortName = key.startsWith('credential.') && /^\w/.test(value);
    return mayRunProject(isShortName ? `git-credential-${value}` : value.replace(/^!/, ''), site);
  };
  return repositories.some((folder) => hasHook(`${folder}/hooks`)) || settings.some(isRisky);
}

/** Whether a line in a setting does more than start a known helper, or a program of the user's, on files outside the project. */
function mayRunProject(line: string, site: Site): boolean {
  const text = line.replace(/\$HOME\b|\$\{HOME\}/g, site.files.home);
  if (/[$`;&|<>(*?\n]/.test(text)) return true;
  const words = text.split(/[\s='"]+/).filter(Boolean);
  const [program = ''] = words;
  if (SYSTEM_PROGRAM.test(program) && !HELPER.test(posix.basename(program))) return true;
  const isPath = (word: string): boolean =>
    !word.includes('://') && (word.includes('/') || (site.files.entries(site.cwd) ?? []).includes(word));
  return words.some((word) => isPath(word) && isPlantable(word, site));
}

function isPlantable(path: string, site: Site): boolean {
  const { value, spelled = value } = parsePath(path, site);
  const isUnwatched = value.split('/').some((name) => UNWATCHED_FOLDER.test(`/${name}`));
  return isUnwatched || isWithinAny(value, site.project) || isWithinAny(spelled, site.project);
}
