import type { JsonObject } from '../../../util/json.js';
import type { Session } from '../../session.js';

/** One run of a hook. */
export interface HookEvent {
  /** The host's name, under which its guard checks in. */
  guard: string;
  session: Session;
  /** What the host wrote to standard input. */
  input: JsonObject;
  /** The file that `setup` wrote, if the hook's command line names one. */
  connectionFile: string | undefined;
}

/** Gives the JSON to print, if any. To throw is to block the step. */
export type Handler = (event: HookEvent) => Promise<object | undefined>;

/** A host that starts a command for each event, with `hook_event_name`, `session_id` and `cwd` in its input. */
export interface HookHost {
  /** Its name in `zonegate hook NAME` and `zonegate setup NAME`. */
  name: string;
  /** The events that the hook must get. */
  handlers: Record<string, Handler>;
}

export function textAt(input: JsonObject, field: string): string {
  const value = input[field];
  if (typeof value === 'string') return value;
  throw new Error(`The hook's input needs a string in ${field}`);
}
