import type { MessagePort, Worker } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import type { Policy } from '../../policy/policy.js';
import type { CheckRequest } from '../../schema/check.js';
import type { Opening } from '../../schema/session.js';
import type { Dialect } from '../../store/dialect.js';
import type { RunQueries } from '../../store/remote.js';
import { Conflict } from '../../store/store.js';
import { type ErrorCode, ZonegateError } from '../../util/errors.js';
import { limits } from '../../util/limits.js';
import type { Call, ReadArguments } from '../call.js';

export type SentPolicy = Pick<Policy, 'declarations' | 'config' | 'site'>;

export interface WorkerSettings {
  dialect: Dialect['name'];
  home: string;
}

/** What the worker does for the main thread. */
export interface WorkerCalls {
  usePolicy(policy: SentPolicy): void;
  readArguments(request: CheckRequest, groups: Call['groups']): ReadArguments;
  /** @param session That of the check which carried the event. */
  report(agent: string, body: Uint8Array, now: number, session: string | undefined): Promise<string>;
}

/** What the main thread does for the worker. */
export interface MainCalls {
  runQueries: RunQueries;
  open(agent: string, opening: Opening): Promise<void>;
  /** Sends the newest policy, if the worker lacks it. */
  refreshPolicy(): Promise<void>;
}

interface Message {
  /** The arguments of a call. */
  a?: unknown[];
  /** The error of a call that failed. */
  e?: unknown;
  code?: ErrorCode | 'retry';
}

/** These are moved and not copied, so the caller cannot use them afterwards. */
function largeBuffersIn({ a: args = [] }: Message): ArrayBuffer[] {
  return args.flatMap((arg) =>
    arg instanceof Uint8Array && arg.length > limits.mainThreadChars ? (arg.buffer as ArrayBuffer) : [],
  );
}

/** Lets two threads call each other. An error loses its class on the way, so its code goes beside it. */
export function link<Theirs extends object, Ours extends object>(
  port: MessagePort | Worker,
  ours: Ours,
): BirpcReturn<Theirs, Ours> {
  return createBirpc<Theirs, Ours>(ours, {
    post: (message) => port.postMessage(message, largeBuffersIn(message)),
    on: (receive) => port.on('message', receive),
    timeout: -1,
    serialize: (message: Message) =>
      Object.assign(message, {
        code: message.e instanceof ZonegateError ? message.e.code : message.e instanceof Conflict ? 'retry' : undefined,
      }),
    deserialize({ code, ...message }: Message) {
      if (!code) return message;
      const why = (message.e as Error).message;
      return { ...message, e: code === 'retry' ? new Conflict(why) : new ZonegateError(code, why) };
    },
  });
}
