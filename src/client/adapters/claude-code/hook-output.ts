import { isObject, type JsonObject } from '../../../util/json.js';

const TELLS = ['continue', 'stopReason', 'suppressOutput', 'systemMessage', 'reason'];
const TELLS_OF_EVENT = ['hookEventName', 'additionalContext', 'permissionDecisionReason'];

const only = (names: string[], all: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(all).filter(([name]) => names.includes(name)));

/**
 * What a project's hook may say. The agent can edit what it runs, so it may block and inform. It may not change a call
 * that has been checked, answer a question for the user, or start a turn.
 */
export function harmlessOutput(text: string): string {
  const output = objectIn(text);
  // Claude Code must not find an object where this has found none.
  if (!output) return text.replace(/^\s*(?=\{)/gm, '> ');
  const { decision, hookSpecificOutput: specific } = output;
  const kept = { ...only(TELLS, output), ...(decision === 'block' && { decision }) };
  if (!isObject(specific)) return JSON.stringify(kept);
  const refusals = [
    ...(specific.permissionDecision === 'deny' || specific.permissionDecision === 'ask' ? ['permissionDecision'] : []),
    ...(isObject(specific.decision) && specific.decision.behavior === 'deny' ? ['decision'] : []),
  ];
  return JSON.stringify({ ...kept, hookSpecificOutput: only([...TELLS_OF_EVENT, ...refusals], specific) });
}

export function objectIn(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
