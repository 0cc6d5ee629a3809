import { type BaseCheckpointSaver, INTERRUPT, interrupt } from '@langchain/langgraph';
import type { ToolCallRequest } from 'langchain';
import { isObject, type JsonObject } from '../../util/json.js';
import { type Permit, type Question, Refusal, type Session } from '../index.js';

/** What LangGraph tells a running node. */
interface NodeConfig {
  thread_id?: string;
  checkpoint_ns?: string;
  checkpoint_map?: Record<string, string>;
  __pregel_checkpointer?: BaseCheckpointSaver;
  __pregel_task_id?: string;
  __pregel_scratchpad?: { resume: unknown[]; nullResume?: unknown; interruptCounter: number };
}

/** The request and the answer are those of LangChain's own approval middleware, plus `decision`. */
interface Prompt {
  type: 'tool_approval';
  tool_call_id: string;
  name: string;
  args: object;
  description: string;
  /** The id of the decision that asked. A thread that 0.1.0 paused has none. */
  decision?: string;
}

const isYes = (reply: unknown): boolean => isObject(reply) && reply.type === 'approve';

/**
 * Throws `Refusal` unless the call may run, with the interrupt as its cause if the graph must pause.
 *
 * A resumed node runs again from its start, and its interrupts get their answers by position. So the answer to the
 * gate's prompt is taken even if the call needs none by now: a no must hold, and a yes must not reach the tool.
 */
export async function authorizeInGraph(
  session: Session,
  { toolCall: { name, args, id: call }, runtime }: ToolCallRequest,
): Promise<Permit<JsonObject>> {
  const node: NodeConfig = runtime.configurable ?? {};
  const options = { call, signal: runtime.signal };
  const { ask, wait } = session.options;
  if (ask || wait || !node.__pregel_checkpointer) return session.authorize(name, args, options);

  try {
    const { resume = [], nullResume, interruptCounter = -1 } = node.__pregel_scratchpad ?? {};
    const replies = resume.slice(interruptCounter + 1);
    const paused = replies.length > 0 || nullResume !== undefined ? await lastInterruptOf(node) : undefined;
    const prompt = isPromptFor(paused, name, call) ? paused : undefined;
    // If the tool has paused since, its own answer is the newest, and an older yes is the gate's.
    const wasApproved = isYes(replies[0]) && (replies.length > 1 || nullResume !== undefined);
    if (!prompt && !wasApproved) {
      // An answer that waits for the tool's own interrupt must not pass for one to a new prompt.
      return await session.authorize(name, args, {
        ...options,
        ask: paused === undefined ? askByInterrupt : undefined,
      });
    }

    if (prompt && replies.length === 0 && isYes(nullResume) && (await pausedBesideOthers(node)))
      throw new Error('one yes was given to several prompts. Resume with { [interrupt.id]: answer }');
    if (isYes(interrupt(prompt))) return await session.authorize(name, args, { ...options, ask: () => true });
    if (prompt?.decision) await session.answer({ id: prompt.decision }, false);
    throw Refusal.declined(name);
  } catch (error) {
    throw Refusal.unchecked(name, error);
  }
}

function askByInterrupt({ tool: name, args, text: description, answer: { call, id } }: Question): boolean {
  return isYes(interrupt<Prompt>({ type: 'tool_approval', tool_call_id: call, name, args, description, decision: id }));
}

/** An agent that runs within the tool pauses this node with prompts of its own. */
function isPromptFor(value: unknown, tool: string, call: string | undefined): value is Prompt {
  return (
    isObject(value) && value.type === 'tool_approval' && value.name === tool && (!call || value.tool_call_id === call)
  );
}

async function lastInterruptOf(node: NodeConfig): Promise<unknown> {
  const graph = (node.checkpoint_ns ?? '').split('|').slice(0, -1).join('|');
  const last = (await interruptsIn(graph, node)).findLast(([task]) => task === node.__pregel_task_id);
  return [last?.[2]].flat().find(isObject)?.value;
}

/** An answer with no interrupt's id reaches every paused task, in the outer graphs too, though the user may have seen only one. */
async function pausedBesideOthers(node: NodeConfig): Promise<boolean> {
  const graphs = await Promise.all(Object.keys(node.checkpoint_map ?? {}).map((graph) => interruptsIn(graph, node)));
  return graphs.some((writes) => new Set(writes.map(([task]) => task)).size > 1);
}

async function interruptsIn(graph: string, node: NodeConfig): Promise<[task: string, string, unknown][]> {
  const configurable = { thread_id: node.thread_id, checkpoint_ns: graph, checkpoint_id: node.checkpoint_map?.[graph] };
  const writes = (await node.__pregel_checkpointer?.getTuple({ configurable }))?.pendingWrites ?? [];
  return writes.filter(([, channel]) => channel === INTERRUPT);
}
