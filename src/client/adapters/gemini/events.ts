import { Refusal } from '../../refusal.js';
import { reportPromptUpTo, reportTypedPart, typedArguments } from '../hooks/attachments.js';
import { argsOf, checkCall } from '../hooks/calls.js';
import { checkInAtStart } from '../hooks/check-ins.js';
import { type HookEvent, type HookHost, textAt } from '../hooks/host.js';
import { confines, dropOldTickets, wrap } from '../hooks/wrapping.js';
import { dropOldCallIds, keepCallId, takeCallId } from './call-ids.js';
import { withExactPath } from './paths.js';
import { callOf, SHELL_TOOL, viewOfToolResponse, withOnlyCheckedUrls } from './tools.js';

// What Gemini CLI puts before the files and resources that a prompt mentions with `@`.
const MENTIONED = /^(?:--- Content from referenced |Content from @)/m;

export const geminiHooks: HookHost = {
  name: 'gemini',
  handlers: {
    SessionStart(event) {
      dropOldTickets(event);
      dropOldCallIds(event);
      return checkInAtStart(event);
    },
    BeforeAgent: reportPrompt,
    BeforeTool: check,
    AfterTool: reportResult,
  },
};

function reportPrompt(event: HookEvent): Promise<undefined> {
  const prompt = textAt(event.input, 'prompt');
  const [typed] = typedArguments();
  if (typed === undefined) return reportPromptUpTo(event, prompt, MENTIONED);
  return reportTypedPart(event, prompt, typed.replaceAll('\\@', '@'));
}

/** A hook cannot tell whether anybody would see a question, so each is a refusal that waits in the queue. */
async function check(event: HookEvent): Promise<object | undefined> {
  const { input } = event;
  const given = argsOf(input);
  const exact = withExactPath(textAt(input, 'tool_name'), given, textAt(input, 'cwd'));
  const { tool, args } = callOf(input, exact);
  const confine = (tool === SHELL_TOOL && confines(event)) || undefined;
  const answer = await checkCall(event, tool, args, { confine });
  if (!answer.allow) return { decision: 'deny', reason: Refusal.of(tool, answer).message };

  const toRun = confine
    ? { ...exact, command: wrap(event, tool, textAt(args, 'command'), answer) }
    : withOnlyCheckedUrls(tool, exact);
  keepCallId(event, toRun, answer.call);
  return toRun === given ? undefined : { hookSpecificOutput: { hookEventName: 'BeforeTool', tool_input: toRun } };
}

async function reportResult(event: HookEvent): Promise<undefined> {
  const { session, input } = event;
  // The result of a call that the sidecar does not know is plain untrusted content.
  const call = takeCallId(event, argsOf(input)) ?? textAt(input, 'tool_name');
  await session.result(call, viewOfToolResponse(input.tool_response));
}
