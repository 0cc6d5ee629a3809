import type { Effect, Target } from '../../schema/target.js';
import { isWithin } from '../../util/paths.js';
import { type Position, targetsOf } from '../extract.js';
import { ifValid } from '../kinds/invalid-value.js';
import { isAbsolute, isFileUrl, type Place, parsePath } from '../kinds/path.js';
import type { Analysis } from './analysis.js';
import type { State } from './state.js';

/** Whether a path stands for one of the command's own streams, or for nothing. */
export function isStream(path: string, effect: Effect): boolean {
  if (/^\/dev\/(?:null|stdout|stderr|fd\/[1-9]\d*)$/.test(path)) return true;
  return effect === 'read' && /^\/dev\/(?:stdin|fd\/0|zero|u?random)$/.test(path);
}

/** The files that a word names, from each folder that the shell may be in. */
export function pathsOf(analysis: Analysis, text: string, position: Position, state: State): Target[] {
  const { place } = analysis.context;
  return analysis.remembered(
    state,
    `${position.effect}\0${position.guessed}\0${position.shallow}\0${position.program}\0${text}`,
    () => {
      if (text === '' || text.startsWith('/')) return targetsOf('path', text, position, place);
      // The shell has done its expanding. To the kernel `~` and `file:` are names, though a program may see more in them.
      const spellings = isAbsolute(text) || isFileUrl(text) ? [`./${text}`, text] : [`./${text}`];
      return state.cwds.flatMap((cwd) =>
        spellings.flatMap((path) => targetsOf('path', path, position, { ...place, cwd })),
      );
    },
  );
}

export function leavesFolder(path: string, place: Place): boolean {
  const folder = ifValid(() => parsePath('.', place).value);
  return folder === undefined || !isWithin(parsePath(path, place).value, folder);
}

export function isFolder({ context }: Analysis, path: string, { cwds }: State): boolean {
  return cwds.some((cwd) => {
    const place = { ...context.place, cwd };
    return ifValid(() => place.files.entries(parsePath(path, place).value)) !== undefined;
  });
}

/** Tells `src/a.ts` and `../a` from `origin/main` and `a test name`, which lead nowhere but into the working folder. */
export function namesPath(analysis: Analysis, text: string, state: State): boolean {
  if (isAbsolute(text) || /(?:^|\/)\.\.(?:\/|$)/.test(text)) return true;
  const [first = ''] = text.split('/', 1);
  const isLinkOut = (cwd?: string): unknown =>
    ifValid(() => leavesFolder(`./${first}`, { ...analysis.context.place, cwd }));
  return analysis.remembered(
    state,
    text,
    () => (first !== text && isFolder(analysis, `./${first}`, state)) || state.cwds.some(isLinkOut),
  );
}
