import { ifValid } from '../kinds/invalid-value.js';
import { parsePath } from '../kinds/path.js';
import type { Analysis } from './analysis.js';
import { leavesFolder, pathsOf } from './paths.js';
import type { State } from './state.js';

// Each match becomes a target, and a call has room for only so many.
const MAX_MATCHES = 400;
const COST_OF_LISTING = 100;
const COST_OF_ENTRY = 10;

export function escapeGlob(text: string): string {
  return text.replace(/[\\*?[\]~]/g, '\\$&');
}

export function unescapeGlob(pattern: string): string {
  return pattern.replace(/\\(?:\n|(.))/gs, '$1');
}

/** The literal stretches between wildcards. All from the first `[` to the last `]` counts as one wildcard. */
function piecesOf(pattern: string): string[] {
  const masked = pattern.replace(/\\./gs, '__');
  const [open, close] = [masked.indexOf('['), masked.lastIndexOf(']')];
  const marked =
    open >= 0 && close > open ? masked.slice(0, open).padEnd(close + 1, '*') + masked.slice(close + 1) : masked;
  const pieces: string[] = [];
  let start = 0;
  for (const { index, 0: wildcard } of marked.matchAll(/[*?]+/g)) {
    pieces.push(pattern.slice(start, index));
    start = index + wildcard.length;
  }
  return [...pieces, pattern.slice(start)].map(unescapeGlob);
}

export function isGlob(pattern: string): boolean {
  return piecesOf(pattern).length > 1;
}

/** Every wildcard is read as `*`, so this holds for all that any shell would match, in any locale. */
function couldMatch(name: string, [first = '', ...rest]: string[]): boolean {
  if (!name.startsWith(first) || (name.startsWith('.') && first === '')) return false;
  let from = first.length;
  for (const piece of rest.slice(0, -1)) {
    const found = name.indexOf(piece, from);
    if (found < 0) return false;
    from = found + piece.length;
  }
  return name.slice(from).endsWith(rest.at(-1) ?? '');
}

/** The paths that a glob could now match, or nothing if they cannot all be listed. */
export function matchGlob(analysis: Analysis, pattern: string, state: State): string[] | undefined {
  const segments = pattern.replace(/\\(.)/gs, (escaped, char) => (char === '/' ? char : escaped)).split('/');
  // In zsh, `***/` goes down through symlinks too.
  if (segments.includes('***')) return undefined;
  if (state.lost && !pattern.startsWith('/')) return undefined;
  const matches = new Set<string>();
  for (const cwd of state.cwds) {
    const found = ifValid(() => matchFrom(analysis, segments, { ...state, cwds: [cwd] }));
    if (!found) return undefined;
    for (const path of found) matches.add(path);
    // A glob that matches nothing stands for itself, and the shell may match less than was found.
    if (found.length === 0 || /[?[]|\*\*/.test(pattern)) matches.add(unescapeGlob(pattern));
  }
  if (analysis.matches + matches.size > MAX_MATCHES) return undefined;
  analysis.matches += matches.size;
  return [...matches].sort();
}

function matchFrom(analysis: Analysis, segments: string[], state: State): string[] | undefined {
  const { place, param } = analysis.context;
  let isComplete = true;
  const list = (folder: string): string[] => {
    isComplete &&= analysis.affords(COST_OF_LISTING + folder.length);
    if (!isComplete) return [];
    const here = { ...place, cwd: state.cwds[0] };
    const spelling = folder.startsWith('/') ? folder : `./${folder}`;
    const names = place.files.entries(parsePath(spelling, here).value);
    // Even `echo /etc/*` shows what a folder holds.
    if (names && leavesFolder(spelling, here))
      analysis.add(pathsOf(analysis, spelling, { param, effect: 'read', shallow: true }, state));
    isComplete &&= analysis.affords(COST_OF_ENTRY * (names?.length ?? 0));
    return names && isComplete ? [...names, '.', '..'] : [];
  };

  let paths = [''];
  for (const [index, segment] of segments.entries()) {
    const pieces = piecesOf(segment);
    const slash = index < segments.length - 1 ? '/' : '';
    const step = (folder: string): string[] =>
      list(folder)
        .filter((name) => couldMatch(name, pieces))
        .map((name) => folder + name + slash);
    if (segment === '**' && slash) {
      for (const folder of paths) for (const below of step(folder)) paths.push(below);
    } else if (pieces.length > 1) {
      paths = paths.flatMap(step);
    } else {
      const name = pieces.join('');
      const mustExist = !slash && index > 0;
      paths = paths.filter((folder) => !mustExist || (name ? list(folder).includes(name) : list(folder).length > 0));
      isComplete &&= analysis.affords(paths.length * (name.length + 1));
      paths = isComplete ? paths.map((folder) => folder + name + slash) : [];
    }
  }
  return isComplete ? paths : undefined;
}
