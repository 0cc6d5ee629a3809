import { randomUUID } from 'node:crypto';
import { INVALID_PARAMS, type JSONRPCRequest, type JSONRPCResponse, type Result } from '@modelcontextprotocol/client';
import { LRUCache } from 'lru-cache';
import { isObject, type JsonObject } from '../../../util/json.js';
import { HOUR } from '../../../util/time.js';
import type { Session } from '../../index.js';
import { errorResponse } from './lines.js';

/** The call that a server's task carries out. `call` is gone once its result has been reported. */
export interface StartedTask {
  session: Session;
  call?: string | undefined;
}

const MAX_TASKS = 1000;
const RELATED_TASK_KEY = 'io.modelcontextprotocol/related-task';

/** Calls whose result the host fetches later. */
export class Tasks {
  readonly #started = new LRUCache<string, StartedTask>({ max: MAX_TASKS });
  readonly #refused = new LRUCache<string, { task: JsonObject; refusal: Result }>({ max: MAX_TASKS, ttl: HOUR });

  /** Notes the task that a call's result stands for, in either revision. Gives false if it is a plain result. */
  start(result: Result, started: StartedTask): boolean {
    const task = result.resultType === 'task' ? result : result.task;
    if (!isObject(task) || typeof task.taskId !== 'string') return false;
    this.#started.set(task.taskId, started);
    return true;
  }

  /** The server's task that a message is about. */
  find(params: JsonObject | undefined): StartedTask | undefined {
    return this.#started.get(String(params?.taskId));
  }

  /** A task that has ended in `refusal`. It is `completed`, since a host does not fetch the result of a `failed` one. */
  refuse(refusal: Result, statusMessage: string): Result {
    const now = new Date().toISOString();
    const taskId = `zonegate-${randomUUID()}`;
    const task = { taskId, status: 'completed', statusMessage, createdAt: now, lastUpdatedAt: now, ttl: HOUR };
    this.#refused.set(taskId, { task, refusal });
    return { task };
  }

  /** The response to a request about a refused task, of which the server knows nothing. */
  answer({ id, method, params }: JSONRPCRequest): JSONRPCResponse | undefined {
    const taskId = String(params?.taskId);
    const refused = this.#refused.get(taskId);
    if (!refused) return undefined;
    if (method === 'tasks/get') return { jsonrpc: '2.0', id, result: refused.task };
    if (method !== 'tasks/result') return errorResponse(id, INVALID_PARAMS, 'The task has ended');
    return { jsonrpc: '2.0', id, result: { ...refused.refusal, _meta: { [RELATED_TASK_KEY]: { taskId } } } };
  }

  /** A page of `tasks/list`, with the refused tasks on the last. */
  withRefused(page: Result): Result {
    if (page.nextCursor !== undefined || !Array.isArray(page.tasks)) return page;
    return { ...page, tasks: [...page.tasks, ...[...this.#refused.values()].map(({ task }) => task)] };
  }
}

/** The tool's own result, if this response holds it: in the 2025 revision `tasks/result`, in the 2026 one `tasks/get`. */
export function toolResultIn(method: string, result: Result): JsonObject | undefined {
  if (method === 'tasks/result') return result;
  return method === 'tasks/get' && result.status === 'completed' && isObject(result.result) ? result.result : undefined;
}
