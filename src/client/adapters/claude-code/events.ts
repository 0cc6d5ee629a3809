import { isObject, type JsonObject } from '../../../util/json.js';
import type { Connection } from '../../connection.js';
import { Refusal, reasonsAsText, WHAT_A_YES_DOES } from '../../refusal.js';
import { Session } from '../../session.js';
import { userEvents } from '../../values.js';
import { viewOfResult } from '../results.js';
import { handoffsIn, splitFramed } from './prompts.js';

export const CLAUDE_CODE_GUARD = 'claude-code';

type Handler = (session: Session, input: JsonObject) => Promise<unknown>;

/** The events that the hook must get. Only a `PreToolUse` that is refused has an answer. */
export const HANDLERS: Record<string, Handler> = {
  SessionStart: ({ connection }) => connection.send('POST', '/v1/guards', { guard: CLAUDE_CODE_GUARD, stage: 'start' }),
  UserPromptSubmit: reportPrompt,
  PreToolUse: check,
  PostToolUse: (session, input) => reportResult(session, input, viewOf(input.tool_response)),
  PostToolUseFailure: (session, input) => reportResult(session, input, { error: input.error }),
  Stop: closeAsks,
  SubagentStop: closeAsks,
};

/** Handles one hook event, and gives the JSON to print, if any. */
export async function handle(connection: Connection, input: unknown): Promise<unknown> {
  if (!isObject(input)) throw new Error("The hook's input must be a JSON object");
  const event = textAt(input, 'hook_event_name');
  if (!Object.hasOwn(HANDLERS, event)) return undefined;
  const cwd = typeof input.cwd === 'string' ? input.cwd : null;
  const answer = await HANDLERS[event]?.(new Session(connection, textAt(input, 'session_id'), { cwd }), input);
  // This process ends now, so an event that is still waiting is a failure.
  await connection.outbox.flush();
  return answer;
}

async function reportPrompt(session: Session, input: JsonObject): Promise<void> {
  const { connection } = session;
  const { typed, frame } = splitFramed(textAt(input, 'prompt'));
  const checkedIn = connection.checkIn(CLAUDE_CODE_GUARD, 'prompt');
  if (frame) await session.content(`${CLAUDE_CODE_GUARD}:${frame.name}`, frame.text);
  const events = typed === '' ? [] : userEvents(typed);
  const [only] = events;
  // A handoff could lie across the pieces of a prompt that is too long for one event.
  if (events.length === 1 && only?.type === 'user_message') {
    await connection.request('POST', '/v1/prompts', { session: session.name, text: typed });
  } else if (only) await session.content(`${CLAUDE_CODE_GUARD}:long prompt`, typed);
  await checkedIn;
}

async function check(session: Session, input: JsonObject): Promise<object | undefined> {
  const args = input.tool_input;
  if (!isObject(args)) throw new Error("The hook's input needs an object in tool_input");
  const name = textAt(input, 'tool_name');
  // An agent in the cloud is out of this hook's reach, so no grant for local ones covers it.
  const tool = args.isolation === 'remote' ? `${name}:remote` : name;
  const answer = await session.check(tool, args, { call: textAt(input, 'tool_use_id') });
  if (!answer.allow && answer.decision !== 'ask') {
    return {
      ...decision('deny', Refusal.of(tool, answer).message),
      systemMessage: `Zonegate refused ${tool}. See: zonegate explain ${answer.id}`,
    };
  }

  const texts = handoffsIn(name, args);
  if (texts.length > 0) await session.connection.request('POST', '/v1/handoffs', { texts });
  // To answer "allow" would skip the user's own permission rules.
  if (answer.allow) return undefined;
  await session.prompting(answer, askerOf(input));
  const fixes = [...new Set(answer.reasons.map(({ fix }) => fix))].slice(0, 3).join('\n');
  return decision('ask', `Zonegate: ${reasonsAsText(answer)}\n${WHAT_A_YES_DOES}\nOr in a terminal:\n${fixes}`);
}

function decision(permissionDecision: string, permissionDecisionReason: string): object {
  return { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason } };
}

/** Claude Code tells no hook what the user answered, but a call that was asked about runs only after a yes. */
async function reportResult(session: Session, input: JsonObject, result: unknown): Promise<void> {
  const call = textAt(input, 'tool_use_id');
  await session.answerCall(call, true);
  await session.result(call, result);
}

/** An MCP tool's response is a list of blocks or their text. An image holds nothing to read. */
function viewOf(response: unknown): unknown {
  if (Array.isArray(response)) return viewOfResult({ content: response });
  if (typeof response === 'string') return viewOfResult({ content: [{ text: response }] });
  return isObject(response) && response.type === 'image' ? undefined : response;
}

/** What has not run by the end of the turn was declined. A failure here must not keep the agent from stopping. */
async function closeAsks({ connection, name }: Session, input: JsonObject): Promise<undefined> {
  const body = { session: name, asker: askerOf(input), approved: false };
  await connection.request('POST', '/v1/asks/answers', body).catch(() => {});
}

function askerOf({ agent_id }: JsonObject): string | undefined {
  return typeof agent_id === 'string' && agent_id !== '' ? agent_id : undefined;
}

function textAt(input: JsonObject, field: string): string {
  const value = input[field];
  if (typeof value === 'string') return value;
  throw new Error(`The hook's input needs a string in ${field}`);
}
