import type { Logger } from 'pino';
import type { AuditRow } from '../../log/read.js';
import type { ReviewParts } from '../parts.js';

/** The same news always gets the same `id`, and is queued once. */
export interface Message {
  id: string;
  payload: string;
}

export interface Post {
  headers: Record<string, string>;
  body: string | Buffer<ArrayBuffer>;
}

/** A service that is sent what the log holds. */
export interface Receiver {
  /** Stores keep its cursor and its messages under this. */
  name: 'webhook' | 'slack' | 'otlp';
  /** It may hold a secret, so it is neither logged nor stored. */
  url: string;
  /** It gets the log from its first record on, and no message is given up. Others get what happens next. */
  getsWholeLog?: true;
  atOnce: number;
  /** The rest between two rounds of posts, in milliseconds. */
  pace: number;
  messagesIn(rows: AuditRow[], now: number): Message[];
  /** News that is in no record. It is asked for once a minute. */
  otherMessages?(app: ReviewParts): Promise<Message[]>;
  postOf(message: Message, app: ReviewParts): Post | Promise<Post>;
  /** Reads a 2xx answer, where that can tell of a loss. */
  inspect?(response: Response, log: Logger): Promise<void>;
}
