import { posix } from 'node:path';
import type { Target } from '../../schema/target.js';
import { ifValid } from '../kinds/invalid-value.js';
import { parsePath } from '../kinds/path.js';
import type { Analysis } from './analysis.js';
import type { Reading } from './reading.js';
import type { State } from './state.js';
import type { ProgramRun } from './values.js';

const WILDCARD = /[*?[{\\]/;
const COST_OF_ENTRY = 100;

/**
 * What a word that is no path target may still have its program read whole, as in `git add .`. It may as well be
 * a branch or a script of that name, so it needs no rule.
 */
export function placesMeantBy(analysis: Analysis, { meaning: { kind }, arg }: Reading, state: State): string[] {
  if (arg.unknown || (kind !== 'local' && kind !== 'any')) return [];
  const { text } = arg;
  const isPattern = kind === 'local' && WILDCARD.test(text);
  const [head = ''] = text.split(WILDCARD, 1);
  const places = state.cwds.map((cwd) => {
    const resolved = (path: string) => ifValid(() => parsePath(path, { ...analysis.context.place, cwd }).value);
    // git reads `:/` and `:!a` from the top of the repository.
    if (kind === 'local' && /^:(?:[/!^(]|$)/.test(text)) return repositoryOf(analysis, resolved('.'));
    if (isPattern) return resolved(`${head.startsWith('/') ? '' : './'}${head.slice(0, head.lastIndexOf('/') + 1)}`);
    const names = analysis.remembered(state, `\0names\0${cwd}`, () => namesIn(analysis, resolved('.')));
    return names.has(text.toLowerCase()) ? resolved(`./${text}`) : undefined;
  });
  return places.filter((place) => place !== undefined);
}

/** In lower case, as some file systems ignore it. */
function namesIn({ context }: Analysis, folder: string | undefined): Set<string> {
  const names = folder ? ifValid(() => context.place.files.entries(folder)) : [];
  return new Set(['.', ...(names ?? []).map((name) => name.toLowerCase())]);
}

function repositoryOf(analysis: Analysis, cwd: string | undefined): string | undefined {
  for (let folder = cwd; folder; folder = folder === '/' ? undefined : posix.dirname(folder)) {
    if (namesIn(analysis, folder).has('.git')) return folder;
  }
  return cwd;
}

/** Where the symlinks below `roots` lead out of them, for a program that follows each one it meets. */
export function linkedFrom({ analysis, position, doubts }: ProgramRun, roots: string[]): Target[] {
  const { place } = analysis.context;
  const linked: Target[] = [];
  const walked = new Set(roots);
  const isWalked = (path: string): boolean => walked.has(path) || (path !== '/' && isWalked(posix.dirname(path)));
  const isComplete = ifValid(() => {
    for (const folder of walked) {
      const names = place.files.entries(folder) ?? [];
      if (!analysis.affords(COST_OF_ENTRY * names.length)) return false;
      for (const path of names.map((name) => posix.join(folder, name))) {
        const link = place.files.linkTarget(path) === undefined ? undefined : parsePath(path, place);
        if (link && isWalked(link.value)) continue;
        if (link) linked.push({ ...link, ...position, effect: 'read' });
        walked.add(link?.value ?? path);
      }
    }
    return true;
  });
  if (!isComplete) doubts.push({ why: 'it follows symlinks, and not all of them can be found', effect: 'read' });
  return linked;
}
