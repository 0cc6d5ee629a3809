import type { ComingWrite } from '../../schema/sandbox.js';
import { isWithinAny } from '../../util/paths.js';
import type { Backend, Confinement } from '../backend.js';
import { proxyVariables } from '../environment.js';
import { serveSettings } from '../git/settings-server.js';
import { GuardWatch } from '../guards/watch.js';
import type { Launch } from '../messages.js';
import { findProgram } from '../programs.js';
import type { MayConnect, RunningProxy } from '../proxy.js';
import { DESCRIPTOR } from './descriptors.js';
import { hostSocketFiles } from './host-sockets.js';
import { LoopbackMirror } from './loopback.js';
import { mountOptions } from './mounts.js';
import { SessionNamespaces } from './namespaces.js';
import type { OwnHome } from './own-home.js';

interface Parts {
  proxy: RunningProxy;
  mayConnect: MayConnect;
  notify(text: string): void;
  home: OwnHome;
}

// Each command has a user namespace of its own, so it cannot trace another, or reach that one's files through /proc.
const COMMAND_OPTIONS = [
  ...['--unshare-user', '--cap-drop', 'ALL', '--new-session'],
  ...['--json-status-fd', String(DESCRIPTOR.status), '--seccomp', String(DESCRIPTOR.filter)],
];

/** Commands on Linux. Each gets its own view of the files, inside namespaces that last for the session. */
export class LinuxBackend implements Backend {
  readonly #guards: GuardWatch;
  #launches = 0;
  /** How many of them may be about to start. */
  #starting = 0;
  #hasCommands = false;
  #latest: Confinement | undefined;
  /** What the running commands can read, and the sockets there that are hidden from all of them. */
  #shown: { places: Set<string>; sockets: string[] } | undefined;
  #shared: { namespaces: SessionNamespaces; loopback: LoopbackMirror } | undefined;

  constructor(private readonly parts: Parts) {
    this.#guards = new GuardWatch({
      notify: parts.notify,
      end: (why) => this.endJobs(why),
      sleep: () => this.#sleep(),
      areInBackground: () => !this.#hasCommands,
    });
  }

  async launchOf(confinement: Confinement): Promise<Launch> {
    const { line, cwd, shell, plan, reach } = confinement;
    const protection = await this.#guards.protect(plan, reach);
    this.#hasCommands = true;
    this.#launches += 1;
    this.#starting += 1;
    if (!this.#latest) await serveSettings(confinement.settings, (config) => this.#mayChange(config));
    this.#latest = confinement;
    const { namespaces, loopback } = await this.#open();
    await loopback.update();

    const sockets = hostSocketFiles();
    this.#shown ??= { places: new Set(), sockets };
    for (const place of reach.read.values()) this.#shown.places.add(place);
    const hidden = [...protection.sockets, ...sockets];
    const { options, sources } = mountOptions(confinement, protection, hidden, this.parts.home);
    const env = { ...confinement.env, ...proxyVariables(this.parts.proxy.url), TMPDIR: '/tmp' };
    const variables = Object.entries(env).flatMap(([name, value = '']) => ['--setenv', name, value]);
    const { program, args } = namespaces.entering('net', 'pid', 'ipc', 'mount');
    return {
      program,
      args: [...args, findProgram('bwrap') ?? 'bwrap', '--args', String(DESCRIPTOR.options), '--', shell, '-c', line],
      // These programs run outside, and a variable such as LD_LIBRARY_PATH may lead into the project.
      env: {},
      bubblewrap: { options: [...COMMAND_OPTIONS, ...options, ...variables, '--chdir', cwd], sources },
    };
  }

  started(): void {
    this.#starting = Math.max(0, this.#starting - 1);
  }

  signal(pid: number, signal: NodeJS.Signals): void {
    this.#shared?.namespaces.signal(pid, signal);
  }

  async settle(hasCommands: boolean): Promise<boolean> {
    // Asked first, since a job may write a file and then end.
    const hasJobs = this.#shared?.namespaces.hasJobs() ?? false;
    if (!hasCommands) this.#starting = 0;
    await this.#guards.sweep();
    this.#hasCommands = hasCommands;
    if (hasJobs) await this.#endIfSocketAppeared();
    else if (!hasCommands) {
      this.#guards.rest();
      this.#shown = undefined;
    }
    return hasJobs;
  }

  newsOfHome(): string | undefined {
    return this.parts.home.news();
  }

  async makeWay({ path, anything }: ComingWrite): Promise<void> {
    if (!this.#guards.wouldSetAside(path, anything)) return;
    await this.endJobs(
      `a call that needs the user's approval may add a guarded file at ${path}. Start them again once it has run`,
    );
    await this.#guards.sweep();
  }

  closeConnections(): void {
    this.#shared?.loopback.closeConnections();
  }

  async endJobs(why: string): Promise<void> {
    const namespaces = this.#shared?.namespaces;
    if (namespaces?.hasJobs()) this.parts.notify(`Ended this session's running commands, because ${why}.`);
    await namespaces?.close();
  }

  /** A read-only mount does not close a socket, and the watch searches only writable folders. */
  async #endIfSocketAppeared(): Promise<void> {
    if (!this.#shown) return;
    const { places, sockets } = this.#shown;
    this.#shown.sockets = hostSocketFiles();
    const added = this.#shown.sockets.find((path) => !sockets.includes(path) && isWithinAny(path, [...places]));
    if (added) await this.endJobs(`a program outside opened the socket ${added}, and they could have reached it`);
  }

  #sleep(): string | undefined {
    const sleep = this.#shared ? this.#shared.namespaces.sleep() : '';
    return this.#starting > 0 || sleep === undefined ? undefined : `${this.#launches} ${sleep}`;
  }

  #mayChange(path: string): boolean {
    if (!this.#latest) return false;
    const { plan, reach } = this.#latest;
    return isWithinAny(path, reach.write) && !isWithinAny(path, [...plan.readOnly, ...reach.hidden]);
  }

  async #open(): Promise<{ namespaces: SessionNamespaces; loopback: LoopbackMirror }> {
    if (this.#shared?.namespaces.isOpen) return this.#shared;
    const namespaces = await SessionNamespaces.open();
    const loopback = new LoopbackMirror(namespaces, this.parts.proxy.port, this.parts.mayConnect);
    void namespaces.ended.then(() => loopback.close());
    this.#shared = { namespaces, loopback };
    return this.#shared;
  }
}
