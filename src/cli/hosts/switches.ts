import type { Command } from 'commander';
import { ZonegateError } from '../../util/errors.js';
import type { JsonObject } from '../../util/json.js';
import type { Host, Switches } from './host.js';

const FLAGS: Record<keyof Switches, string> = {
  sandbox: 'sandbox',
  hostPrompts: 'host-prompts',
  trustProjects: 'trust-projects',
};

export function addSwitches(command: Command): Command {
  return command
    .option('--sandbox', 'run commands confined (the default, where the host lets it)')
    .option('--no-sandbox', 'judge commands by their text alone')
    .option('--host-prompts', "keep the host's own permission prompts (the default)")
    .option('--no-host-prompts', 'run what Zonegate allows with no prompt from the host')
    .option('--trust-projects', "put no launcher on the PATH, so that a project's settings can switch the guard off")
    .option('--no-trust-projects', 'forbid that (the default)');
}

export function switchesFor(name: string, host: Host, given: Switches, earlier: Switches = {}): Switches {
  const chosen: Switches = {};
  for (const key of Object.keys(FLAGS) as (keyof Switches)[]) {
    if (given[key] !== undefined && !host.switches?.includes(key))
      throw new ZonegateError('invalid_request', `--${given[key] ? '' : 'no-'}${FLAGS[key]} is not for ${name}`);
    chosen[key] = given[key] ?? earlier[key];
  }
  return chosen;
}

export const wantsSandbox = (host: Host, { sandbox }: Switches): boolean =>
  host.switches?.includes('sandbox') === true && sandbox !== false;

/** Why this host's commands cannot be confined on this machine, if they cannot. */
export async function whyUnconfined(host: Host, settings: JsonObject): Promise<string | undefined> {
  return host.whyUnconfined?.(settings) ?? (await import('../../sandbox/run.js')).whyNoSandbox();
}
