import type { HookEvent } from './host.js';
import { reportPrompt } from './prompts.js';

/**
 * If input was piped to the host, its launcher lists here the arguments that may be the prompt.
 * Gemini CLI lets no settings keep a variable with this prefix from a hook.
 */
export const TYPED_ARGUMENTS = 'GEMINI_CLI_ZONEGATE_TYPED';

export const typedArguments = (): string[] => JSON.parse(process.env[TYPED_ARGUMENTS] || '[]');

/** Reports a prompt to which the host has added files or input. All from `start` on is untrusted, whatever seems to end it. */
export function reportPromptUpTo(event: HookEvent, prompt: string, start: RegExp): Promise<undefined> {
  const at = prompt.search(start);
  return reportTypedPart(event, prompt, at < 0 ? prompt : prompt.slice(0, at));
}

/** Reports a prompt of which the user wrote only `typed`. */
export async function reportTypedPart(event: HookEvent, prompt: string, typed: string): Promise<undefined> {
  const attached = prompt.replace(typed, '');
  if (attached.trim() !== '') await event.session.content(`${event.guard}:attached`, attached);
  await reportPrompt(event, typed);
}
