import type { Answer } from '../../../schema/check.js';
import { isObject, type JsonObject } from '../../../util/json.js';
import { reasonsAsText, WHAT_A_YES_DOES } from '../../refusal.js';
import type { CallOptions } from '../../session.js';
import { viewOfResult } from '../results.js';
import { checkInAtCall } from './check-ins.js';
import type { HookEvent } from './host.js';
import { handoffsIn } from './prompts.js';

export function argsOf({ tool_input }: JsonObject): JsonObject {
  if (isObject(tool_input)) return tool_input;
  throw new Error("The hook's input needs an object in tool_input");
}

export const isDenied = ({ allow, decision }: Answer): boolean => !allow && decision !== 'ask';

/** Checks a call. If it may yet run, the sidecar learns of the text in it that could come back as a prompt. */
export async function checkCall(
  event: HookEvent,
  tool: string,
  args: JsonObject,
  options: CallOptions,
): Promise<Answer> {
  const { session } = event;
  const answer = await session.check(tool, args, options);
  const texts = isDenied(answer) ? [] : handoffsIn(tool, args);
  if (texts.length > 0) await session.connection.request('POST', '/v1/handoffs', { texts });
  await checkInAtCall(event);
  return answer;
}

/** What the host's own prompt shows for an `ask`. */
export function questionOf(answer: Answer): string {
  const fixes = [...new Set(answer.reasons.map(({ fix }) => fix))].slice(0, 3).join('\n');
  return `Zonegate: ${reasonsAsText(answer)}\n${WHAT_A_YES_DOES}\nOr in a terminal:\n${fixes}`;
}

/** An MCP tool's response is a list of blocks or their text. An image holds nothing to read. */
export function viewOfResponse(response: unknown): unknown {
  if (Array.isArray(response)) return viewOfResult({ content: response });
  if (typeof response === 'string') return viewOfResult({ content: [{ text: response }] });
  return isObject(response) && response.type === 'image' ? undefined : response;
}
