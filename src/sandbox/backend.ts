import type { ComingWrite, SandboxPlan } from '../schema/sandbox.js';
import type { Launch } from './messages.js';
import type { Reach } from './reach.js';

/** One command, and all that it is to have. */
export interface Confinement {
  line: string;
  cwd: string;
  shell: string;
  env: NodeJS.ProcessEnv;
  plan: SandboxPlan;
  reach: Reach;
  scratch: string;
  /** For /var/tmp. */
  secondScratch: string;
  cache: string;
  /** The folder with copies of the user's settings. */
  settings: string;
}

/** What an operating system does for the commands of one session. */
export interface Backend {
  launchOf(confinement: Confinement): Promise<Launch>;
  /** Learns the process group of a command that has started. */
  started?(pid: number): void;
  /** Signals the process group of a command. */
  signal(pid: number, signal: NodeJS.Signals): void;
  /**
   * Looks over what commands have left. Gives whether any process of the session is still running.
   *
   * @param hasCommands Whether a launcher may be about to start one.
   */
  settle(hasCommands: boolean): Promise<boolean>;
  /** Tells of writes that seemed to succeed, but did not reach their place. */
  newsOfHome?(): string | undefined;
  /** Sees to it that a write which the user approves is not taken for a command's. */
  makeWay?(write: ComingWrite): Promise<void>;
  closeConnections?(): void;
  /** Ends every process of the session, and tells the user `why` if there was one. */
  endJobs(why: string): Promise<void>;
}
