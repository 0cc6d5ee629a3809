import { dirname, join } from 'node:path';
import { SandboxManager } from '@anthropic-ai/sandbox-runtime';
import { quoted } from '../util/quote.js';
import type { Backend, Confinement } from './backend.js';
import type { Launch } from './messages.js';

const OTHER_PLACES = ['/Users', '/Volumes', '/private/tmp'];

/** Seatbelt matches paths by pattern, so a guarded name can be neither changed nor created. */
export function seatbeltRules({ plan, reach, scratch, cache, settings }: Confinement): {
  denyRead: string[];
  allowRead: string[];
  allowWrite: string[];
  denyWrite: string[];
} {
  const patterns = [
    ...plan.guarded.names.flatMap((name) => [name, `${name}/**`]),
    ...plan.guarded.markdownFolders.map((folder) => `${folder}/**/*.md`),
  ];
  const allowWrite = [...reach.write, scratch, cache];
  // A denial also wins over what is allowed below it, unless it is only a denial of reading.
  const unwritable = reach.hidden.filter((path) => ![dirname(dirname(scratch)), dirname(cache)].includes(path));
  return {
    denyRead: [reach.home, plan.home, ...OTHER_PLACES, ...reach.hidden],
    allowRead: [...reach.read.values(), ...allowWrite, settings],
    allowWrite,
    denyWrite: [
      ...plan.readOnly,
      ...unwritable,
      ...reach.write.flatMap((folder) => patterns.map((pattern) => join(folder, '**', pattern))),
    ],
  };
}

/** Commands on macOS, where the library writes the whole profile. */
export class MacBackend implements Backend {
  readonly #groups = new Set<number>();

  constructor(private readonly notify: (text: string) => void) {}

  async launchOf(confinement: Confinement): Promise<Launch> {
    const { line, shell, scratch, env } = confinement;
    // The library sets a TMPDIR that all sessions share.
    const command = `TMPDIR=${quoted(scratch)} exec ${quoted(shell)} -c ${quoted(line)}`;
    const wrapped = await SandboxManager.wrapWithSandbox(command, '/bin/sh', {
      filesystem: seatbeltRules(confinement),
    });
    return { program: '/bin/sh', args: ['-c', `exec ${wrapped}`], env };
  }

  started(pid: number): void {
    this.#groups.add(pid);
  }

  signal(pid: number, signal: NodeJS.Signals | 0): void {
    try {
      process.kill(-pid, signal);
    } catch {
      this.#groups.delete(pid);
    }
  }

  async settle(): Promise<boolean> {
    for (const pid of this.#groups) this.signal(pid, 0);
    return this.#groups.size > 0;
  }

  async endJobs(why: string): Promise<void> {
    if (await this.settle()) this.notify(`Ended this session's running commands, because ${why}.`);
    for (const pid of this.#groups) this.signal(pid, 'SIGKILL');
  }
}
