import { readdirSync, readFileSync } from 'node:fs';

/**
 * A text that stays the same only while none of these processes runs, even for a moment. Gives nothing if one is
 * running now.
 *
 * @param processes Their folders in a /proc.
 */
export function sleepOf(processes: string[]): string | undefined {
  try {
    const threads = processes.flatMap((each) => readdirSync(`${each}/task`).map((id) => `${each}/task/${id}`));
    const states = threads.map((thread) => readFileSync(`${thread}/status`, 'utf8'));
    if (!states.every((state) => /^State:\s+[STZ]/m.test(state))) return undefined;
    return states.map((state) => state.match(/^(?:Pid|\w+_ctxt_switches):.*/gm)).join();
  } catch {
    // One has just ended.
    return undefined;
  }
}
