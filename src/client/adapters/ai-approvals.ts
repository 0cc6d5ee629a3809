import type { ModelMessage, ToolSet } from 'ai';
import type { Session } from '../index.js';

interface CallContext {
  toolCallId: string;
  messages: ModelMessage[];
}

/** Whether a call of a guarded tool should prompt, given what the host's own rule says. */
export type FirstStep = (args: object, context: CallContext, byOwnRule: boolean) => Promise<boolean>;

/** Where a guarded tool keeps that, so that copies of the tool have it too. */
export const FIRST_STEP = Symbol('zonegate.firstStep');

// Version 7's types, which version 6 lacks.
type Status = string | { type: string } | undefined;
type RuleForOne = (args: object, context: CallContext) => Status | PromiseLike<Status>;
type RuleForAll = (options: {
  toolCall: { toolName: string; toolCallId: string; input: object };
  messages: ModelMessage[];
}) => Status | PromiseLike<Status>;

/**
 * The same `toolApproval` for version 7, with the gate's asks added. The SDK lets that setting take the place of a
 * tool's `needsApproval`, through which the gate prompts otherwise.
 *
 * @example
 * const tools = guardTools(session, { send_email });
 * await generateText({ model, messages, tools, toolApproval: guardApproval(tools, { send_email: 'user-approval' }) });
 */
export function guardApproval<const Approval extends object | undefined>(tools: ToolSet, own: Approval): Approval {
  async function withAsks(status: Status, name: string, args: object, context: CallContext): Promise<Status> {
    const firstStep = (tools[name] as { [FIRST_STEP]?: FirstStep } | undefined)?.[FIRST_STEP];
    const type = typeof status === 'object' ? status?.type : status;
    if (!firstStep || type === 'denied') return status;
    const byOwnRule = type === 'user-approval';
    const prompts = await firstStep(args, context, byOwnRule);
    if (prompts === byOwnRule) return status;
    return prompts ? 'user-approval' : 'not-applicable';
  }

  if (typeof own === 'function') {
    const forAll: RuleForAll = async (options) => {
      const { toolName, toolCallId, input } = options.toolCall;
      return withAsks(await own(options), toolName, input, { toolCallId, messages: options.messages });
    };
    return forAll as Approval;
  }

  // For a tool with no rule here, the SDK still calls `needsApproval`.
  const rules = Object.entries<Status | RuleForOne>({ ...own }).filter(([, rule]) => rule != null);
  return Object.fromEntries(
    rules.map(([name, rule]): [string, RuleForOne] => [
      name,
      async (args, context) =>
        withAsks(typeof rule === 'function' ? await rule(args, context) : rule, name, args, context),
    ]),
  ) as Approval;
}

/** Records the approval requests that the last message turns down. The SDK tells no tool of those. */
export async function reportDeclined(session: Session, messages: ModelMessage[]): Promise<void> {
  for (const [call, approved] of answersIn(messages)) if (!approved) await session.answerCall(call, false);
}

/** The user's answers in the last message, by call. Those in earlier messages are spent, and automatic ones are a rule's. */
export function answersIn(messages: ModelMessage[] = []): Map<string, boolean> {
  const last = messages.at(-1);
  const responses = last?.role === 'tool' ? last.content.filter((part) => part.type === 'tool-approval-response') : [];
  if (responses.length === 0) return new Map();
  const requests = messages
    .flatMap(({ role, content }) =>
      role === 'assistant' && Array.isArray(content)
        ? content.filter((part) => part.type === 'tool-approval-request')
        : [],
    )
    .filter((request) => !('isAutomatic' in request && request.isAutomatic));
  return new Map(
    responses.flatMap(({ approvalId, approved }) =>
      requests.filter((request) => request.approvalId === approvalId).map(({ toolCallId }) => [toolCallId, approved]),
    ),
  );
}
