import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { ComingWrite } from '../schema/sandbox.js';
import { PATROL_INTERVAL } from '../schema/sandbox-names.js';
import { asksToLeave } from './confinement.js';
import type { DecidedCall } from './decide.js';

const TIME_TO_MAKE_WAY = 1.5 * PATROL_INTERVAL;

/**
 * A sandbox cannot tell who wrote a file, and sets aside a guarded one that appears while its jobs run. So before a
 * write that the user approves, the sandboxes of that agent learn of it, and end the jobs that could take its place.
 */
export class ComingWrites {
  /** By agent, while its sandboxes keep asking. */
  readonly #writes = new LRUCache<string, Set<ComingWrite>>({
    max: 2000,
    ttl: 3 * PATROL_INTERVAL,
  });

  /** For a sandbox's plan. */
  of(agent: string): ComingWrite[] {
    const writes = this.#writes.get(agent) ?? new Set();
    this.#writes.set(agent, writes);
    return [...writes];
  }

  /** Gives a promise if the call's answer must wait until the sandboxes have made way. */
  announce(decided: DecidedCall): Promise<void> | undefined {
    const writes = this.#writes.get(decided.call.request.agent);
    const added = writes ? writesOf(decided) : [];
    if (!writes || added.length === 0) return undefined;
    for (const write of added) writes.add(write);
    return sleep(TIME_TO_MAKE_WAY).then(() => {
      for (const write of added) writes.delete(write);
    });
  }
}

function writesOf({ id: decision, call, input, verdict }: DecidedCall): ComingWrite[] {
  if (verdict.outcome === 'deny' && verdict.enforced) return [];
  const { cwd, confine } = call.request;
  if (confine && cwd && asksToLeave(input.call.args)) return [{ decision, path: cwd, anything: true }];
  if (input.approvals.length === 0 && !verdict.reasons.some(({ code }) => code === 'instruction_file')) return [];
  return input.targets
    .filter(({ kind, effect, confined }) => kind === 'path' && effect !== 'read' && !confined)
    .map(({ value }) => ({ decision, path: value, anything: false }));
}
