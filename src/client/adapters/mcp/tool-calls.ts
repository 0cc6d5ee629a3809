import { randomUUID } from 'node:crypto';
import {
  CLIENT_CAPABILITIES_META_KEY,
  type JSONRPCRequest,
  type JSONRPCResponse,
  type Result,
} from '@modelcontextprotocol/client';
import { LRUCache } from 'lru-cache';
import { canonicalJson, isObject, type JsonObject } from '../../../util/json.js';
import { type Question, Refusal, type Session } from '../../index.js';
import { WHAT_A_YES_DOES } from '../../refusal.js';
import { viewOfResult } from '../results.js';
import type { Tasks } from './tasks.js';

/** What a tool call needs from the proxy around it. */
export interface Line {
  session: Session;
  signal: AbortSignal;
  /** What the host said it can do at `initialize`. The 2026 revision says so with each request. */
  capabilities: unknown;
  forward(request: JSONRPCRequest): Promise<JSONRPCResponse>;
  askHost(method: string, params: JsonObject): Promise<JSONRPCResponse>;
  /** Reports what the server said that is not yet the call's result. */
  report(value: unknown): Promise<void>;
}

const INPUT_REQUIRED = 'input_required';
const INPUT_KEY = 'zonegate';
const SHOWN_ARGS_CHARS = 2000;

/** Checks, forwards and reports `tools/call`. */
export class ToolCalls {
  // In the 2026 revision, a call that needs input ends and is sent again. These are by the exact call and its state.
  readonly #asked = new LRUCache<string, Question>({ max: 1000, ttl: 15 * 60_000 });
  readonly #continuing = new LRUCache<string, string>({ max: 1000, ttl: 15 * 60_000 });

  constructor(
    private readonly prefix: string,
    private readonly tasks: Tasks,
  ) {}

  async handle(given: JSONRPCRequest, line: Line): Promise<JSONRPCResponse> {
    const { session, signal } = line;
    const { inputResponses, requestState, ...params } = given.params ?? {};
    const tool = `${this.prefix}${params.name}`;
    const args = params.arguments ?? {};
    const keyFor = (state: unknown): string => canonicalJson([session.name, tool, args, state]);
    const capabilities = params._meta?.[CLIENT_CAPABILITIES_META_KEY];
    const answer = (result: Result): JSONRPCResponse => ({ jsonrpc: '2.0', id: given.id, result });

    let question: Question | undefined;
    let request = given;
    let call: string | undefined;
    try {
      if (typeof params.name !== 'string' || !isObject(args)) {
        throw new TypeError('A call needs a name, and its arguments must be an object.');
      }
      const asked = take(this.#asked, keyFor(requestState));
      if (asked) {
        const approved = isAccepted(isObject(inputResponses) && inputResponses[INPUT_KEY]);
        await session.answer(asked.answer, approved);
        if (!approved) throw Refusal.declined(tool, asked.answer);
        request = { ...given, params };
      }
      const askLater = (asking: Question): undefined => {
        question = asking;
      };
      const consent = canElicit(capabilities)
        ? { ask: askLater, wait: 0 }
        : { ask: canElicit(line.capabilities) ? (asking: Question) => askNow(line, asking) : undefined };
      call = asked?.answer.call ?? take(this.#continuing, keyFor(requestState));
      call ??= (await session.authorize(tool, args, { signal, ...consent })).call;
    } catch (error) {
      if (question) {
        const state = randomUUID();
        this.#asked.set(keyFor(state), question);
        const inputRequests = { [INPUT_KEY]: { method: 'elicitation/create', params: formOf(question) } };
        return answer({ resultType: INPUT_REQUIRED, inputRequests, requestState: state });
      }
      const text = Refusal.unchecked(tool, error).message;
      const refusal = { content: [{ type: 'text', text }], isError: true };
      if (capabilities) return answer({ resultType: 'complete', ...refusal });
      // In the 2025 revision, a host that asks for a task takes nothing else.
      return answer(isObject(params.task) ? this.tasks.refuse(refusal, text) : refusal);
    }

    const response = await line.forward(request);
    if ('error' in response) await session.result(call, { error: response.error });
    else if (response.result.resultType === INPUT_REQUIRED)
      this.#continuing.set(keyFor(response.result.requestState), call);
    else if (this.tasks.start(response.result, { session, call })) await line.report(response.result);
    else await session.result(call, viewOfResult(response.result));
    return response;
  }
}

function take<Value extends {}>(cache: LRUCache<string, Value>, key: string): Value | undefined {
  const value = cache.get(key);
  cache.delete(key);
  return value;
}

function canElicit(capabilities: unknown): boolean {
  const elicitation = isObject(capabilities) && capabilities.elicitation;
  return isObject(elicitation) && (elicitation.form !== undefined || elicitation.url === undefined);
}

async function askNow({ askHost }: Line, question: Question): Promise<boolean | undefined> {
  const response = await askHost('elicitation/create', formOf(question));
  return 'result' in response ? isAccepted(response.result) : undefined;
}

/** Some hosts accept an empty form by themselves, so this one has a box to tick. */
function formOf({ tool, args, text, answer }: Question): JsonObject {
  const json = JSON.stringify(args);
  const shown = json.length > SHOWN_ARGS_CHARS ? `${json.slice(0, SHOWN_ARGS_CHARS)}…` : json;
  return {
    message: `Zonegate: allow ${tool}?\n${text}\n\n${shown}\n\n${WHAT_A_YES_DOES}\nFor good: zonegate approve ${answer.id} --remember`,
    requestedSchema: {
      type: 'object',
      properties: { allow: { type: 'boolean', title: 'Allow this call', default: false } },
      required: ['allow'],
    },
  };
}

function isAccepted(reply: unknown): boolean {
  return isObject(reply) && reply.action === 'accept' && isObject(reply.content) && reply.content.allow === true;
}
