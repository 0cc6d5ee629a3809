import { isObject } from '../../../util/json.js';
import { userEvents } from '../../values.js';
import type { HookEvent } from './host.js';

// Hosts wrap what others say in tags such as <task-notification>, <teammate-message> and <channel>.
const FRAME_NAME = '(?:[a-z]+[-_][\\w-]{1,60}|channel)';
const RELAYED = '[\\w-]{1,60}-(?:notification|message)[\\s>]|channel source=';
const FRAME_START = new RegExp(`(?:^[ \\t]*<|<(?=${RELAYED}))(${FRAME_NAME})[\\s>]`, 'm');
const FRAME_END = new RegExp(`</${FRAME_NAME}>`, 'g');

/** Reports a prompt as the user's, but for what the host framed and what the model once handed off. */
export async function reportPrompt({ guard, session }: HookEvent, prompt: string): Promise<undefined> {
  const { connection } = session;
  const { typed, frame } = splitFramed(prompt);
  const checkedIn = connection.checkIn(guard, 'prompt');
  if (frame) await session.content(`${guard}:${frame.name}`, frame.text);
  const events = typed === '' ? [] : userEvents(typed);
  const [only] = events;
  // A handoff could lie across the pieces of a prompt that is too long for one event.
  if (events.length === 1 && only?.type === 'user_message') {
    await connection.request('POST', '/v1/prompts', { session: session.name, text: typed });
  } else if (only) await session.content(`${guard}:long prompt`, typed);
  await checkedIn;
}

/** Parts a prompt into what the user may have typed and what the host framed. A forged closing tag ends nothing. */
export function splitFramed(prompt: string): { typed: string; frame?: { name: string; text: string } } {
  const start = FRAME_START.exec(prompt);
  if (!start) return { typed: prompt };
  const last = [...prompt.matchAll(FRAME_END)].at(-1);
  const end = last && last.index > start.index ? last.index + last[0].length : prompt.length;
  return {
    typed: `${prompt.slice(0, start.index)}\n${prompt.slice(end)}`.trim(),
    frame: { name: start[1] as string, text: prompt.slice(start.index, end) },
  };
}

const HANDS_OFF =
  /^(?:Agent|Task|Subagent\w+|\w*Workflow|\w+Goal)(?::|$)|send_?(?:message|later)|schedul|cron|trigger|wake|remind|routine|delegat|spawn|session/i;
const PROMPT_FIELD = /prompt|message|instruction|condition|^(?:task|text|content)$/i;

/** The text in a call that may come back as a prompt. */
export function handoffsIn(tool: string, args: unknown): string[] {
  return HANDS_OFF.test(tool) ? promptsIn(args, false) : [];
}

function promptsIn(value: unknown, isPrompt: boolean): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => promptsIn(item, isPrompt));
  if (isObject(value)) return Object.entries(value).flatMap(([key, item]) => promptsIn(item, PROMPT_FIELD.test(key)));
  return isPrompt && typeof value === 'string' ? [value] : [];
}
