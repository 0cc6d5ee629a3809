import { lstatSync, mkdirSync, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';

const FOR_PROGRAMS = /caches?(?:\.\w+)?$|\/_?logs?$|\.log$|_history$|telemetry[^/]*$|\/\.(?:npm|node-gyp)$/i;
// Beside these lie settings, such as ~/.m2/settings.xml.
const DOWNLOADS =
  /\/\.(?:m2|gradle|ivy2|nuget)\/(?:repository|wrapper|packages|jars|jdks|native|daemon|workers|notifications|\.tmp)$/;
const MOST_ENTRIES = 2000;
const MOST_NAMED = 3;
const WHOLE = 'home';

/** What a session's commands find in place of the user's home. Programs keep their logs and settings there. */
export class OwnHome {
  readonly #told: Set<string>;

  /** @param folder No command sees it, so none can swap a folder at its top for a link. */
  constructor(private readonly folder: string) {
    // An earlier manager of the session has told of these.
    this.#told = new Set(this.#files());
  }

  /** The folder that stands for the whole home, or for one of its dot folders. */
  standIn(name = WHOLE): string {
    mkdirSync(join(this.folder, name), { recursive: true, mode: 0o700 });
    return join(this.folder, name);
  }

  /** Tells of the files that a command has left there, since its user would look for them in the real home. */
  news(): string | undefined {
    const files = this.#files().filter((file) => !this.#told.has(file));
    if (files.length === 0) return undefined;
    for (const file of files) this.#told.add(file);
    const names = files.slice(0, MOST_NAMED).map((file) => `~/${relative(this.folder, file).replace(`${WHOLE}/`, '')}`);
    const more = files.length > MOST_NAMED ? ` and ${files.length - MOST_NAMED} more` : '';
    return `Not written to the real home: ${names.join(', ')}${more}. Only this session's commands see such files. They lie in ${this.folder} until a week after its last use.`;
  }

  #isForPrograms(path: string): boolean {
    return path.includes('/.', this.folder.length) && (FOR_PROGRAMS.test(path) || DOWNLOADS.test(path));
  }

  #files(): string[] {
    const files: string[] = [];
    const pending = [this.folder];
    for (const path of pending) {
      try {
        const stats = lstatSync(path);
        // Bubblewrap leaves an empty file where it has mounted one.
        if (!stats.isDirectory()) files.push(...(stats.size > 0 ? [path] : []));
        else if (pending.length < MOST_ENTRIES)
          pending.push(
            ...readdirSync(path)
              .map((name) => join(path, name))
              .filter((each) => !this.#isForPrograms(each)),
          );
      } catch {
        // A job has removed or locked it.
      }
    }
    return files;
  }
}
