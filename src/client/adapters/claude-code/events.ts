import type { JsonObject } from '../../../util/json.js';
import { Refusal } from '../../refusal.js';
import { argsOf, checkCall, isDenied, questionOf, viewOfResponse } from '../hooks/calls.js';
import { checkInAtStart } from '../hooks/check-ins.js';
import { type HookEvent, type HookHost, textAt } from '../hooks/host.js';
import { reportPrompt } from '../hooks/prompts.js';

export const claudeCodeHooks: HookHost = {
  name: 'claude-code',
  handlers: {
    SessionStart: checkInAtStart,
    UserPromptSubmit: (event) => reportPrompt(event, textAt(event.input, 'prompt')),
    PreToolUse: check,
    PostToolUse: (event) => reportResult(event, viewOfResponse(event.input.tool_response)),
    PostToolUseFailure: (event) => reportResult(event, { error: event.input.error }),
    Stop: closeAsks,
    SubagentStop: closeAsks,
  },
};

async function check(event: HookEvent): Promise<object | undefined> {
  const { session, input } = event;
  const args = argsOf(input);
  const name = textAt(input, 'tool_name');
  // An agent in the cloud is out of this hook's reach, so no grant for local ones covers it.
  const tool = args.isolation === 'remote' ? `${name}:remote` : name;
  const answer = await checkCall(event, tool, args, { call: textAt(input, 'tool_use_id') });
  if (isDenied(answer)) {
    return {
      ...decision('deny', Refusal.of(tool, answer).message),
      systemMessage: `Zonegate refused ${tool}. See: zonegate explain ${answer.id}`,
    };
  }
  // To answer "allow" would skip the user's own permission rules.
  if (answer.allow) return undefined;
  await session.prompting(answer, askerOf(input));
  return decision('ask', questionOf(answer));
}

function decision(permissionDecision: string, permissionDecisionReason: string): object {
  return { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason } };
}

/** Claude Code tells no hook what the user answered, but a call that was asked about runs only after a yes. */
async function reportResult({ session, input }: HookEvent, result: unknown): Promise<undefined> {
  const call = textAt(input, 'tool_use_id');
  await session.answerCall(call, true);
  await session.result(call, result);
}

/** What has not run by the end of the turn was declined. A failure here must not keep the agent from stopping. */
async function closeAsks({ session, input }: HookEvent): Promise<undefined> {
  const body = { session: session.name, asker: askerOf(input), approved: false };
  await session.connection.request('POST', '/v1/asks/answers', body).catch(() => {});
}

function askerOf({ agent_id }: JsonObject): string | undefined {
  return typeof agent_id === 'string' && agent_id !== '' ? agent_id : undefined;
}
