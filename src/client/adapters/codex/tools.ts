import type { JsonObject } from '../../../util/json.js';
import { argsOf } from '../hooks/calls.js';
import { textAt } from '../hooks/host.js';

const KEEPS_ITS_NAME = /^(?:Bash$|apply_patch$|view_image$|mcp__)/;
// Codex joins a tool's name to that of its group, with nothing between them.
const GROUP = /^(?:collaboration|multi_agent_v1|clock|goals|message_user)/;
const PATCH_IN_SHELL = /^apply_patch <<'(\w+)'\n(\*\*\* Begin Patch\n.*\n\*\*\* End Patch)\n\1\n?$/s;

/** A call as it is checked. Codex's own tools become `codex.NAME`, since other agents give their names other meanings. */
export function callOf(input: JsonObject): { tool: string; args: JsonObject } {
  const name = textAt(input, 'tool_name');
  const args = argsOf(input);
  const { command, ...rest } = args;
  // A path on another machine is not the one that a grant names.
  const place = input.tool_target_is_remote === true ? ':remote' : '';
  const patch = name === 'Bash' ? patchIn(command) : name === 'apply_patch' ? command : undefined;
  if (patch !== undefined) return { tool: `apply_patch${place}`, args: { ...rest, input: patch } };
  return { tool: (KEEPS_ITS_NAME.test(name) ? name : `codex.${name.replace(GROUP, '')}`) + place, args };
}

/** Codex applies a line that is only a patch by itself, and starts no shell. */
function patchIn(line: unknown): string | undefined {
  const [, delimiter = '', patch] = PATCH_IN_SHELL.exec(String(line)) ?? [];
  // What follows an earlier end of the here-document is commands.
  return patch?.split('\n').includes(delimiter) ? undefined : patch;
}
