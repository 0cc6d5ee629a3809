import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { type Declarations, declarationsSchema, mergeDeclarations } from '../../targets/tools/declarations.js';
import { messageOf, ZonegateError } from '../../util/errors.js';
import { readText } from '../../util/text-file.js';
import { parseYaml } from '../../util/yaml.js';
import type { Mistakes } from './mistakes.js';
import type { Sources } from './opa.js';

/** What a file is for, by the first pattern that its name fits. Any other file is left alone. */
const PURPOSES = {
  tests: /_test\.rego$/i,
  rules: /\.rego$/i,
  config: /^config\.(?:ya?ml|json)$/i,
  tools: /^tools(?:\/.+)?\.(?:ya?ml|json)$/i,
  scenarios: /^scenarios(?:\/.+)?\.(?:ya?ml|json)$/i,
  misplaced: /\.ya?ml$|(?:^|\/)data\.json$/i,
};

/** A policy's sources: the user's, or the base. */
export class PolicyFolder {
  /** Relative names, in order. */
  readonly files: Record<keyof typeof PURPOSES, string[]>;

  constructor(
    readonly path: string,
    private readonly mistakes: Mistakes,
  ) {
    this.files = { tests: [], rules: [], config: [], tools: [], scenarios: [], misplaced: [] };
    for (const name of filesIn(path)) {
      const [purpose] = Object.entries(PURPOSES).find(([, pattern]) => pattern.test(name)) ?? [];
      if (purpose) this.files[purpose as keyof typeof PURPOSES].push(name);
    }
  }

  /** Rego, with the line ends and extension that make one module of it on every machine. */
  sources(names: string[]): Sources {
    const entries = names.flatMap((name) => {
      const text = this.mistakes.from(() => readText(join(this.path, name)));
      return text === undefined ? [] : [[name.replace(/\.rego$/i, '.rego'), text.replaceAll('\r\n', '\n')]];
    });
    return Object.fromEntries(entries);
  }

  /** What `parse` makes of a file, or nothing if it has mistakes. */
  read<Result>(name: string, parse: (text: string, file: string) => Result): Result | undefined {
    const file = join(this.path, name);
    return this.mistakes.from(() => parse(readText(file), file));
  }

  declarations(): Declarations {
    const declaredIn = new Map<string, string>();
    const layers = this.files.tools.flatMap((name) => {
      const once = declarationsSchema.superRefine((declared, context) => {
        for (const path of (['tools', 'programs'] as const).flatMap((group) => pathsIn(declared, group))) {
          const other = declaredIn.get(path.join('.'));
          if (other) context.addIssue({ code: 'custom', path, message: `${other} declares it too` });
          declaredIn.set(path.join('.'), name);
        }
      });
      return this.read(name, (text, file) => parseYaml(once, text, file)) ?? [];
    });
    return mergeDeclarations(...layers);
  }
}

function pathsIn(declarations: Declarations, group: 'tools' | 'programs'): string[][] {
  return Object.keys(declarations[group]).map((name) => [group, name]);
}

/** Follows symlinks, as mounted configuration is often made of them. */
function filesIn(root: string, folder = '', seen = new Set<string>()): string[] {
  try {
    const real = realpathSync(join(root, folder));
    if (seen.has(real)) return [];
    seen.add(real);
    return readdirSync(real)
      .filter((name) => !name.startsWith('.') && name !== 'node_modules')
      .sort()
      .flatMap((name) => {
        const isFolder = statSync(join(real, name), { throwIfNoEntry: false })?.isDirectory();
        return isFolder ? filesIn(root, posix.join(folder, name), seen) : posix.join(folder, name);
      });
  } catch (error) {
    if (error instanceof ZonegateError) throw error;
    throw new ZonegateError('invalid_file', `Cannot read the folder ${join(root, folder)}: ${messageOf(error)}`);
  }
}
