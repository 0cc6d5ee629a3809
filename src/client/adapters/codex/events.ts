import { isObject } from '../../../util/json.js';
import { Refusal } from '../../refusal.js';
import { reportPromptUpTo } from '../hooks/attachments.js';
import { checkCall, viewOfResponse } from '../hooks/calls.js';
import { checkInAtStart } from '../hooks/check-ins.js';
import { type HookEvent, type HookHost, textAt } from '../hooks/host.js';
import { confines, dropOldTickets, wrap } from '../hooks/wrapping.js';
import { viewOfResult } from '../results.js';
import { whyProjectEscapes } from './project-config.js';
import { callOf } from './tools.js';

/** Codex matches no rule against a program whose name is in quotes, so this one starts the wrapper. */
export const STARTS_WRAPPER = '/usr/bin/env';

export const codexHooks: HookHost = {
  name: 'codex',
  handlers: {
    SessionStart(event) {
      dropOldTickets(event);
      return checkInAtStart(event);
    },
    UserPromptSubmit: reportPrompt,
    PreToolUse: check,
    PostToolUse: reportResult,
  },
};

function refuseIfProjectEscapes({ input }: HookEvent): void {
  const why = typeof input.cwd === 'string' && whyProjectEscapes(input.cwd);
  if (why) throw new Error(why);
}

async function reportPrompt(event: HookEvent): Promise<undefined> {
  refuseIfProjectEscapes(event);
  const prompt = textAt(event.input, 'prompt');
  // A sub-agent's prompt was written by the model.
  if (event.input.agent_id) await event.session.content('codex:agent', prompt);
  else await reportPromptUpTo(event, prompt, /^<stdin>$/m);
}

/** Codex runs a call that a hook asks about, so a question is a refusal that waits in the queue. */
async function check(event: HookEvent): Promise<object | undefined> {
  refuseIfProjectEscapes(event);
  const { tool, args } = callOf(event.input);
  const confine = (tool === 'Bash' && confines(event)) || undefined;
  const answer = await checkCall(event, tool, args, { call: callIdOf(event), confine });
  if (!answer.allow) return decision('deny', { permissionDecisionReason: Refusal.of(tool, answer).message });
  if (!confine) return undefined;
  const command = `${STARTS_WRAPPER} ${wrap(event, tool, textAt(args, 'command'), answer)}`;
  return decision('allow', { updatedInput: { command } });
}

function decision(permissionDecision: string, details: object): object {
  return { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, ...details } };
}

/** A patch given to the shell comes to the hook twice. Under one id it spends one use, or one approval. */
function callIdOf({ input }: HookEvent): string {
  const isNestedPatch = input.tool_name === 'apply_patch' && typeof input.parent_tool_use_id === 'string';
  return textAt(input, isNestedPatch ? 'parent_tool_use_id' : 'tool_use_id');
}

async function reportResult(event: HookEvent): Promise<undefined> {
  const response = event.input.tool_response;
  const isMcp = isObject(response) && Array.isArray(response.content);
  await event.session.result(callIdOf(event), isMcp ? viewOfResult(response) : viewOfResponse(response));
}
