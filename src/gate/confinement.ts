import { posix } from 'node:path';
import type { Config } from '../policy/config.js';
import type { Policy } from '../policy/policy.js';
import type { PolicyInput } from '../schema/policy-input.js';
import { OUTSIDE_MARK, UNWATCHED_FOLDER } from '../schema/sandbox-names.js';
import type { Target } from '../schema/target.js';
import type { Verdict } from '../schema/verdict.js';
import { targetsOf } from '../targets/extract.js';
import { ifValid } from '../targets/kinds/invalid-value.js';
import type { Place } from '../targets/kinds/path.js';
import { type JsonObject, stringsIn } from '../util/json.js';
import { isWithinAny } from '../util/paths.js';
import { gitRunsProjectCode } from './git-programs.js';

const SYSTEM_FOLDERS =
  '/bin /sbin /lib /lib32 /lib64 /usr /etc /opt /nix /snap /dev /proc /sys /System /Library /Applications'.split(' ');
const SCRATCH_FOLDERS = ['/tmp', '/private/tmp', '/dev'];
const OWN_LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])$/;

/** What every sandbox may read. */
export function readableFolders({ config, site }: Pick<Policy, 'config' | 'site'>): string[] {
  return [...SYSTEM_FOLDERS, ...config.toolchain_folders.map((folder) => posix.join(site.userHome, folder))];
}

/**
 * The targets of a call if its command runs in the sandbox, which enforces the grant whatever the parser has missed.
 * Gives nothing if it has no command, or one that needs the user's credentials.
 */
export function confinedTargets(
  targets: Target[],
  policy: Pick<Policy, 'config' | 'site'>,
  place: Place,
): Target[] | undefined {
  const command = targets.find(({ kind }) => kind === 'command');
  if (!command || !place.cwd || targets.some((target) => needsCredentials(target, policy.config))) return undefined;

  const readable = readableFolders(policy);
  const isOpen = ({ value, effect }: Target): boolean =>
    (effect !== 'write' && isWithinAny(value, readable)) ||
    (isWithinAny(value, SCRATCH_FOLDERS) && !isWithinAny(value, [policy.site.userHome]));
  const asConfined = (target: Target): Target => ({ ...target, confined: isOpen(target) ? 'open' : 'granted' });
  const inside = targets.flatMap((target): Target[] => {
    const { kind, invalid, guessed, line, host = '' } = target;
    if (kind === 'command')
      return [{ ...target, invalid: undefined, words: target.words ?? [], reads: undefined, confined: 'open' }];
    if (line === undefined && kind !== 'path') return [target];
    if (kind === 'path' && !invalid && !guessed) return [target, ...folderToMakeIn(target, place)].map(asConfined);
    const isRecipient = !invalid && !guessed && !/^(?:path|link|undeclared)$/.test(kind) && !OWN_LOOPBACK.test(host);
    return isRecipient ? [target] : [];
  });
  const position = { param: command.param, effect: 'read', shallow: true } as const;
  const folder = targetsOf('path', '.', position, place).map(asConfined);
  return [...inside, ...folder];
}

/** A sandbox can open only what exists. So a new file needs its folder to be granted, or the line must run outside. */
function folderToMakeIn({ value, effect, param }: Target, place: Place): Target[] {
  const folder = posix.dirname(value);
  if (effect !== 'write' || ifValid(() => place.files.entries(folder))?.includes(posix.basename(value))) return [];
  return targetsOf('path', folder, { param, effect: 'read', shallow: true }, place);
}

/** Whether the agent asks to run its line outside, as git tells it to where the sandbox is in its way. */
export function asksToLeave(args: JsonObject): boolean {
  return [...stringsIn(args)].some((text) => text.trimEnd().endsWith(OUTSIDE_MARK));
}

export function needsCredentials({ words = [] }: Target, { credential_programs }: Config): boolean {
  const [program = '', ...rest] = words;
  const line = `${[posix.basename(program), ...rest].join(' ')} `;
  return credential_programs.some((entry) => line.startsWith(`${entry} `));
}

/** Whether a command names a file that the sandbox would not let it reach or change. It must then be judged to run outside. */
export function outgrowsSandbox(
  { call, targets }: PolicyInput,
  verdict: Verdict,
  { site }: Pick<Policy, 'site'>,
): boolean {
  // An observed agent may have no grant yet. The sandbox opens its working folder all the same.
  const opened = !verdict.enforced && call.cwd && !isWithinAny(site.userHome, [call.cwd]) ? [call.cwd] : [];
  return verdict.reasons.some(({ code, target = -1 }) => {
    const { kind, value = '' } = targets[target] ?? {};
    return kind === 'path' && (code === 'instruction_file' || !isWithinAny(value, opened));
  });
}

/** The commands that ask if their line runs outside. No grant lets a line leave on the agent's own word. */
export function commandsLeaving(targets: Target[], args: JsonObject, config: Config, place: Place): Target[] {
  const commands = targets.filter(({ kind }) => kind === 'command');
  const risky = commands.filter((target) => mayRunPlantedCode(target, targets, config, place));
  return risky.length === 0 && asksToLeave(args) ? commands.slice(0, 1) : risky;
}

/**
 * Whether a command that runs outside could run what a confined one has left in the project, such as a git setting.
 * A rule for a program that needs credentials accepts that, but not where git would start it, or in the folders that the sandbox does not watch.
 */
function mayRunPlantedCode(target: Target, targets: Target[], config: Config, place: Place): boolean {
  const { kind, cwd } = target;
  if (kind !== 'command' || cwd === undefined) return false;
  const paths = targets.filter(
    (each) => each.kind === 'path' && each.program === target.value && each.effect === 'send',
  );
  return (
    !needsCredentials(target, config) ||
    gitRunsProjectCode(
      target,
      paths.map(({ value }) => value),
      place,
    ) ||
    cwd === '' ||
    cwd.split('/').some((name) => UNWATCHED_FOLDER.test(`/${name}`))
  );
}

/** The hosts of a confined command's URLs, as `host:port`. */
export function hostsAmong(targets: Target[]): string[] {
  const urls = targets.filter(({ kind, host }) => kind === 'url' && host);
  return [...new Set(urls.map(({ scheme, host, port }) => `${host}:${port || (scheme === 'http' ? 80 : 443)}`))];
}
