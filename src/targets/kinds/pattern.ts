import { InvalidValue } from './invalid-value.js';

const MAX_CHOICES = 256;
// The innermost `{a,b}` or `@(a|b)`.
const CHOICE = /\{([^{}]*)\}|[@+?*]\(([^()]*)\)/;

/**
 * What a search tool's pattern may stand for that leads out of where it seems to start, as `{..,.}/*` and `[.][.]/*`
 * do. `**` can stand for no folder at all.
 */
export function climbingReadingsOf(pattern: string): string[] {
  if (!/[{([\\*]/.test(pattern) || (!/^[{@+?*[\\]/.test(pattern) && pattern.split('.').length < 3)) return [];
  const climbs = (path: string): boolean =>
    /(?:^|\/)\.\.(?:\/|$)/.test(path) || (/^[/~]/.test(path) && path[0] !== pattern[0]);
  return choicesOf(pattern)
    .map((choice) => choice.replace(/[[\]\\]/g, '').replace(/(?<=^|\/)(?:\*\*\/+)+/g, ''))
    .filter((path) => path !== pattern && climbs(path));
}

function choicesOf(pattern: string): string[] {
  const pending = [pattern];
  const choices: string[] = [];
  for (const text of pending) {
    const found = CHOICE.exec(text);
    if (!found) {
      choices.push(text);
      continue;
    }
    const [before, after] = [text.slice(0, found.index), text.slice(found.index + found[0].length)];
    for (const choice of found[1]?.split(',') ?? found[2]?.split('|') ?? []) pending.push(before + choice + after);
    if (pending.length > MAX_CHOICES) throw new InvalidValue(`it stands for more than ${MAX_CHOICES} patterns`);
  }
  return choices;
}
