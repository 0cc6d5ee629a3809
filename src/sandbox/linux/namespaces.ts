import { type ChildProcess, spawn } from 'node:child_process';
import { readdirSync, readlinkSync } from 'node:fs';
import type { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { findProgram } from '../programs.js';
import { sleepOf } from './activity.js';
import { NAMESPACE_OPTIONS, namespacesRefused } from './namespace-options.js';

// Process ids differ inside, so signals are sent from there. A command that has only just started has no group yet.
const KEEPER = `echo ready; while read signal pid; do kill -s "$signal" -- "-$pid" || kill -s "$signal" "$pid"; done 2>&-`;

/**
 * The namespaces that a session's commands join. The library would give each command its own, which ends background
 * jobs with their command, and hides a dev server from the next.
 */
export class SessionNamespaces {
  readonly ended: Promise<unknown>;

  private constructor(
    private readonly keeper: ChildProcess,
    /** Their first process, which takes all others with it when it ends. */
    private readonly init: number,
  ) {
    this.ended = new Promise((resolve) => keeper.once('exit', resolve));
  }

  static async open(): Promise<SessionNamespaces> {
    const args = [...NAMESPACE_OPTIONS, '--new-session', '--info-fd', '3', '/bin/sh', '-c', KEEPER];
    const keeper = spawn('bwrap', args, { stdio: ['pipe', 'pipe', 'pipe', 'pipe'] });
    const info = text(keeper.stdio[3] as Duplex);
    const complaint = text(keeper.stderr);
    keeper.stdin.on('error', () => {});
    const isReady = await new Promise((resolve, reject) => {
      keeper.stdout.once('data', () => resolve(true));
      keeper.once('exit', () => resolve(false)).once('error', reject);
    });
    if (!isReady) throw new Error(namespacesRefused(await complaint));
    return new SessionNamespaces(keeper, JSON.parse(await info)['child-pid']);
  }

  get isOpen(): boolean {
    return this.keeper.exitCode === null && this.keeper.signalCode === null;
  }

  /** The start of a command line that runs a program in some of them. */
  entering(...kinds: ('net' | 'pid' | 'ipc' | 'mount')[]): { program: string; args: string[] } {
    const args = [
      '--target',
      String(this.init),
      '--user',
      '--preserve-credentials',
      ...kinds.map((kind) => `--${kind}`),
    ];
    return { program: findProgram('nsenter') ?? 'nsenter', args: [...args, '--'] };
  }

  signal(pid: number, signal: NodeJS.Signals): void {
    this.keeper.stdin?.write(`${signal.replace('SIG', '')} ${pid}\n`);
  }

  hasJobs(): boolean {
    // They may be ending. Until they have, a job may be running.
    return this.#jobs()?.length !== 0;
  }

  /** A text that stays the same only while no command or job runs. Gives nothing if one may be running now. */
  sleep(): string | undefined {
    const jobs = this.#jobs();
    return jobs && sleepOf(jobs);
  }

  /** The folders in /proc of commands and background jobs. Only those have mounts of their own. */
  #jobs(): string[] | undefined {
    if (!this.isOpen) return [];
    const processes = `/proc/${this.init}/root/proc`;
    const mountsOf = (pid: string): string | undefined => {
      try {
        return readlinkSync(`${processes}/${pid}/ns/mnt`);
      } catch {
        return undefined;
      }
    };
    try {
      const own = mountsOf('1');
      const jobs = readdirSync(processes).filter((pid) => /^\d+$/.test(pid) && mountsOf(pid) !== own);
      return jobs.map((pid) => `${processes}/${pid}`);
    } catch {
      return undefined;
    }
  }

  /** Ends every process in them. */
  async close(): Promise<void> {
    try {
      if (this.isOpen) process.kill(this.init, 'SIGKILL');
    } catch {
      // It has just ended by itself.
    }
    await this.ended;
  }
}
