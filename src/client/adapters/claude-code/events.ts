import { reportTypedPart, typedArguments } from '../hooks/attachments.js';
import { viewOfResponse } from '../hooks/calls.js';
import { checkInAtStart } from '../hooks/check-ins.js';
import { type HookEvent, type HookHost, textAt } from '../hooks/host.js';
import { reportPrompt } from '../hooks/prompts.js';
import { Tickets } from '../hooks/tickets.js';
import { askerOf, check } from './check.js';
import { ticketsOf, ticketsOrThrow } from './confinement.js';
import { QUESTION_TOOL, wordsOfUser } from './questions.js';

export const claudeCodeHooks: HookHost = {
  name: 'claude-code',
  handlers: {
    SessionStart: start,
    UserPromptSubmit: reportBySource,
    PreToolUse: check,
    PostToolUse: reportSuccess,
    PostToolUseFailure: (event) => reportResult(event, { error: event.input.error }),
    Stop: endTurn,
    SubagentStop: endTurn,
  },
};

// `sdk` is the prompt of `claude -p`. Many versions give no source.
const USER_SOURCES: unknown[] = [undefined, 'user', 'sdk'];

async function start(event: HookEvent): Promise<undefined> {
  ticketsOrThrow(event);
  if (event.connectionFile !== undefined) new Tickets(event.connectionFile, event.session.name).dropOldSessions();
  await checkInAtStart(event);
}

async function reportBySource(event: HookEvent): Promise<undefined> {
  const { guard, session, input } = event;
  // A turn that the user broke off had no end.
  ticketsOrThrow(event)?.dropUnused(askerOf(input), { keepConfined: true });
  const prompt = textAt(input, 'prompt');
  // What is piped in follows the prompt of the command line.
  const typed = typedArguments().find((argument) => prompt.startsWith(`${argument}\n`)) ?? prompt;
  if (USER_SOURCES.includes(input.source)) await reportTypedPart(event, prompt, typed);
  else await session.content(`${guard}:${input.source}`, prompt);
}

async function reportSuccess(event: HookEvent): Promise<undefined> {
  const { tool_name, tool_response } = event.input;
  if (tool_name !== QUESTION_TOOL) return reportResult(event, viewOfResponse(tool_response));
  // The rest of this result is the model's own question.
  await reportResult(event, undefined);
  await reportPrompt(event, wordsOfUser(tool_response));
}

/** Claude Code tells no hook what the user answered, but a call that was asked about runs only after a yes. */
async function reportResult({ session, input }: HookEvent, result: unknown): Promise<undefined> {
  const call = textAt(input, 'tool_use_id');
  await session.connection.request('POST', '/v1/asks/answers', {
    session: session.name,
    call,
    approved: true,
    hasRun: true,
  });
  await session.result(call, result);
}

/** What the user saw and did not run was declined. A failure here must not keep the agent from stopping. */
async function endTurn(event: HookEvent): Promise<undefined> {
  const { session, input } = event;
  ticketsOf(event)?.dropUnused(askerOf(input));
  const body = { session: session.name, asker: askerOf(input), approved: false };
  await session.connection.request('POST', '/v1/asks/answers', body).catch(() => {});
}
