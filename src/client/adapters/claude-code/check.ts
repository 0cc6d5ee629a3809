import type { Answer } from '../../../schema/check.js';
import type { JsonObject } from '../../../util/json.js';
import { Refusal } from '../../refusal.js';
import { RequestError } from '../../transport.js';
import { argsOf, checkCall, isDenied, questionOf } from '../hooks/calls.js';
import { readChoices } from '../hooks/choices.js';
import { type HookEvent, textAt } from '../hooks/host.js';
import { placeOf } from '../hooks/tickets.js';
import { ticketsOrThrow } from './confinement.js';
import { sessionFiles } from './places.js';
import { answersItself, QUESTION_TOOL } from './questions.js';

const SHELL_TOOLS = ['Bash', 'Monitor'];
// Here the host's prompt is the tool's whole purpose, or knows more than the hook does: where a recipient runs.
const KEEPS_ITS_PROMPT = [QUESTION_TOOL, 'ExitPlanMode', 'SendMessage'];
// No agent's end of turn closes the questions of this asker, so they stay in the queue.
const UNSEEN = 'unseen';

/** Answers `PreToolUse`. */
export async function check(event: HookEvent): Promise<object | undefined> {
  const { input } = event;
  const args = argsOf(input);
  const name = textAt(input, 'tool_name');
  const call = textAt(input, 'tool_use_id');
  if (name === QUESTION_TOOL && answersItself(args))
    return decision('deny', 'Only the user answers a question. Ask it again, with "questions" alone.');

  const tickets = ticketsOrThrow(event);
  const tool = toolOf(name, args);
  const line = SHELL_TOOLS.includes(name) && typeof args.command === 'string' ? args.command : undefined;
  const confine = tickets && line !== undefined && tool === name ? true : undefined;
  const answer = await checkCall(event, tool, args, { call, confine });
  const asker = askerOf(input);
  // A program that drives Claude Code may still put the question to somebody, so it is asked all the same.
  const isAttended = process.env.CLAUDE_CODE_SESSION_ATTENDED !== '0' && input.permission_mode !== 'dontAsk';
  if (isDenied(answer) || !(answer.allow || (await opensPrompt(event, answer, isAttended ? asker : UNSEEN)))) {
    return {
      ...decision('deny', Refusal.of(tool, answer).message),
      systemMessage: `Zonegate refused ${tool}. See: zonegate explain ${answer.id}`,
    };
  }

  if (line !== undefined) {
    const place = placeOf({ confined: confine === true, ...answer });
    tickets?.leave(line, call, { tool: name, ...place, asker, ...sessionFiles(input.transcript_path) });
  }
  if (answer.allow) return replacesPrompt(event, name, answer) ? decision('allow', 'Zonegate allows it') : undefined;
  return decision('ask', isAttended ? questionOf(answer) : Refusal.of(tool, answer).message);
}

/** Gives false if the sidecar lets only an approval in its queue run this call. */
function opensPrompt({ session }: HookEvent, { id }: Answer, asker?: string): Promise<boolean> {
  return session.connection.request('POST', '/v1/asks', { decision: id, asker, reportsAfter: true }).then(
    () => true,
    (error: unknown) => {
      if (error instanceof RequestError && error.code === 'conflict') return false;
      throw error;
    },
  );
}

/** A call that leaves the guard's reach gets a name of its own, so that no grant for the usual ones covers it. */
function toolOf(name: string, { isolation, dangerouslyDisableSandbox, to }: JsonObject): string {
  if (SHELL_TOOLS.includes(name) && dangerouslyDisableSandbox) return 'Bash:unconfined';
  const isAddress = name === 'SendMessage' && /^[a-z]+:|^session_|\s\[/.test(String(to));
  return isolation === 'remote' || isAddress ? `${name}:remote` : name;
}

/** "allow" skips the user's own permission prompt, so it needs their choice. It would also lift plan mode. */
function replacesPrompt({ connectionFile, input }: HookEvent, name: string, answer: Answer): boolean {
  return (
    readChoices(connectionFile).hostPrompts === false &&
    answer.decision === 'allow' &&
    input.permission_mode !== 'plan' &&
    !KEEPS_ITS_PROMPT.includes(name)
  );
}

function decision(permissionDecision: string, permissionDecisionReason: string): object {
  return { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason } };
}

export function askerOf({ agent_id }: JsonObject): string | undefined {
  return typeof agent_id === 'string' && agent_id !== '' ? agent_id : undefined;
}
