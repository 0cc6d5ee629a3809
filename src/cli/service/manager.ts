import { spawnSync } from 'node:child_process';
import { ZonegateError } from '../../util/errors.js';

/** What a service manager is told. Other users may read it, so it holds only paths. */
export interface Service {
  command: readonly string[];
  /** Zonegate's home. */
  home: string;
}

/** What `service` knows about one service manager. */
export interface Manager {
  /** Where it looks for the user's definition of the service. */
  file(): string;
  definition(service: Service): string;
  /** Starts the service now and at each login. One that runs already is started anew. */
  start(): Promise<void>;
  /** Stops the service, now and for later logins. */
  stop(): Promise<void>;
  /** The command that shows the service's log. */
  logCommand(service: Service): string;
}

export function succeeds(program: string, ...args: string[]): boolean {
  return spawnSync(program, args, { stdio: 'ignore' }).status === 0;
}

/** Runs a manager's program, and throws what it said if it fails. */
export function control(program: string, ...args: string[]): void {
  const { status, stderr, error } = spawnSync(program, args, { encoding: 'utf8' });
  if (status === 0) return;
  const why = error?.message ?? (stderr.trim() || `status ${status}`);
  throw new ZonegateError('unavailable', `"${[program, ...args].join(' ')}" failed: ${why}`);
}
