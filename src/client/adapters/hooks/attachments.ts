import type { HookEvent } from './host.js';
import { reportPrompt } from './prompts.js';

/** Reports a prompt to which the host has added files or input. All from `start` on is untrusted, whatever seems to end it. */
export async function reportPromptUpTo(event: HookEvent, prompt: string, start: RegExp): Promise<undefined> {
  const at = prompt.search(start);
  if (at >= 0) await event.session.content(`${event.guard}:attached`, prompt.slice(at));
  await reportPrompt(event, at < 0 ? prompt : prompt.slice(0, at));
}
