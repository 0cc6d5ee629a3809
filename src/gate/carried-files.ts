import { posix } from 'node:path';
import type { Config } from '../policy/config.js';
import type { Target } from '../schema/target.js';
import type { FileSystem } from '../targets/kinds/file-system.js';
import { ifValid } from '../targets/kinds/invalid-value.js';
import { GuardedNames } from '../util/guarded-names.js';
import { isWithin } from '../util/paths.js';
import { guardedListsOf } from './sandbox-plan.js';

const CARRYING_TOOL = /(?:move|copy|rename)_?(?:file|dir|folder|path)/i;
const DESTINATION = /dest|target|new|^to/i;
const MOST_FILES = 10_000;

/** The guarded files that a call would make without naming them, by a copy or a move into a folder, or of one. */
export function carriedFiles(tool: string, targets: Target[], config: Config, files: FileSystem): Target[] {
  const paths = targets.filter(({ kind, invalid }) => kind === 'path' && !invalid);
  const isDestination = ({ receives, param }: Target): boolean =>
    receives ?? (CARRYING_TOOL.test(tool) && DESTINATION.test(param));
  const destinations = paths.filter(isDestination);
  if (destinations.length === 0) return [];

  const names = new GuardedNames(guardedListsOf(config), []);
  let budget = MOST_FILES;
  const brought = (source: string, copy: string): string[] => {
    if (--budget < 0) return [];
    // Git takes any folder with a HEAD for a repository.
    if (names.isGuarded(copy) || /\/head$/i.test(copy)) return [copy];
    if (ifValid(() => files.linkTarget(source)) !== undefined) return names.isGuardedAsLink(copy) ? [copy] : [];
    return (ifValid(() => files.entries(source)) ?? []).flatMap((name) =>
      brought(`${source}/${name}`, `${copy}/${name}`),
    );
  };
  return destinations.flatMap(({ receives: _, spelled: __, ...destination }): Target[] => {
    const sources = paths.filter((each) => each.program === destination.program && !isDestination(each));
    const mayBeFolder =
      ifValid(() => files.entries(destination.value)) !== undefined ||
      paths.some(
        ({ program, effect, value }) =>
          program !== destination.program &&
          effect === 'write' &&
          (isWithin(value, destination.value) || isWithin(destination.value, value)),
      );
    const copies = sources.flatMap(({ value, spelled = value }) => [
      ...brought(value, destination.value),
      ...(mayBeFolder ? brought(value, posix.join(destination.value, posix.basename(spelled))) : []),
    ]);
    if (budget < 0) return [{ ...destination, always_asks: true }];
    return [...new Set(copies)]
      .filter((copy) => copy !== destination.value)
      .map((value) => ({ ...destination, value }));
  });
}
