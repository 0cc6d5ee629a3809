import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../../util/digest.js';
import { canonicalJson, type JsonObject } from '../../../util/json.js';
import { DAY } from '../../../util/time.js';
import type { HookEvent } from '../hooks/host.js';

// Gemini CLI gives a call no id. A digest of the call would not do for one: the sidecar would take two equal calls in
// one turn for a repeated check, and let one use pay for both. So each has its own, which an empty file keeps.

const folderOf = (connectionFile: string): string => `${connectionFile}.calls`;
const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);

function digestOf({ session, input }: HookEvent, args: JsonObject): string {
  return sha256(canonicalJson([session.name, input.tool_name, args])).slice(0, 32);
}

/** Keeps the id of a call that will run with `args`. */
export function keepCallId(event: HookEvent, args: JsonObject, call: string): void {
  if (event.connectionFile === undefined) return;
  const folder = folderOf(event.connectionFile);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(join(folder, `${digestOf(event, args)}.${call}`), '');
}

/** The id of the last call with these arguments. There is none if the user edited the call after its check. */
export function takeCallId(event: HookEvent, args: JsonObject): string | undefined {
  if (event.connectionFile === undefined) return undefined;
  const folder = folderOf(event.connectionFile);
  const start = `${digestOf(event, args)}.`;
  const name = namesIn(folder)
    .sort()
    .findLast((each) => each.startsWith(start));
  if (name) rmSync(join(folder, name), { force: true });
  return name?.slice(start.length);
}

/** A call that the user declined has no result. */
export function dropOldCallIds({ connectionFile }: HookEvent): void {
  if (connectionFile === undefined) return;
  for (const name of namesIn(folderOf(connectionFile))) {
    const file = join(folderOf(connectionFile), name);
    if (Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) > DAY) rmSync(file, { force: true });
  }
}
