import { stringsIn } from '../../util/json.js';
import type { Session } from '../index.js';

export interface UnguardedOptions {
  /** Tools that may run with no check, such as a provider's web search. What they return is reported as untrusted. */
  unguarded?: readonly string[] | undefined;
}

/** What a tool that the gate did not check has shown to the model. */
export interface UnguardedResult {
  tool: string;
  shown: unknown;
}

// Images and encrypted pages, in which no destination can be read.
const isBase64 = (text: string): boolean => text.length > 10_000 && !/[^\w+/=-]/.test(text);

/** Throws unless the user has named each of these tools, whose calls never pass the gate. */
export function requireOptIn(tools: string[], { unguarded = [] }: UnguardedOptions): void {
  const unnamed = [...new Set(tools)].filter((tool) => !unguarded.includes(tool));
  if (unnamed.length === 0) return;
  throw new TypeError(
    `Zonegate cannot check the calls of ${unnamed.join(', ')}. ` +
      `Use a function tool, or accept that with the option { unguarded: ${JSON.stringify(unnamed)} }.`,
  );
}

/** For a tool that was given to `guardTools`. `optIn` is the function that takes `unguarded`. */
export function cannotGuard(tool: string, optIn: string): TypeError {
  return new TypeError(
    `Zonegate cannot guard ${tool}, which runs elsewhere. ` +
      `To use it unchecked, list it beside the guarded tools and name it in the option "unguarded" of ${optIn}.`,
  );
}

/** As content and not as a call's result, so that no declaration can make any of it trusted. */
export async function reportUnguarded(session: Session, results: UnguardedResult[]): Promise<void> {
  for (const { tool, shown } of results) {
    await session.content(`unguarded:${tool}`, [...stringsIn(shown)].filter((text) => !isBase64(text)).join('\n'));
  }
}
