import type { Source } from '../schema/event.js';
import type { Destination } from '../schema/target.js';
import { sha256 } from '../util/digest.js';
import type { Audience } from './words/audience.js';
import { foldWords } from './words/patterns.js';
import type { Turn } from './words/turns.js';

/** The user's latest message, with those that it only continues. An answer is made from them. */
export interface Task {
  /** The first of them that tells something. */
  telling?: Source | undefined;
  dictates: boolean;
  sentTo?: string[];
  /** What they request, or else what the last task did. A "never mind" takes these back. */
  requests?: string[] | undefined;
  /** The events of that order and of the latest messages since, for a correction to look back at. */
  messages?: string[];
  /** They are meant only for calls with one of these requests. Absent for a session's first, which may be a job's text. */
  meantFor?: string[] | undefined;
  /** And only for strangers whose address holds one of these words, as digests. It is empty if all are known. */
  addressees?: string[] | undefined;
}

export interface KnownAudience extends Audience {
  /** Each addressee is a contact, or has been listed. */
  isForKnown: boolean;
}

const MESSAGES_SINCE_ORDER = 3;

const digestOf = (word: string): string => sha256(word).slice(0, 12);

/** An order to send stays the latest while nothing has been sent and the user only adds to it. */
export function continues(task: Task, turn: Turn): boolean {
  return turn.continues && task.dictates && !task.sentTo;
}

export function taskAfter(task: Task | undefined, message: Source, turn: Turn, audience: KnownAudience): Task {
  const telling = turn.tells ? message : undefined;
  const addressees = addresseesOf(audience);
  const withOwn = (requests: string[] = []): string[] => [...new Set([...requests, ...turn.requests])];
  const [order = message.id, ...since] = [...(task?.messages ?? []), message.id];
  const messages = [order, ...since.slice(-MESSAGES_SINCE_ORDER)];

  if (task && continues(task, turn))
    return {
      ...task,
      telling: task.telling ?? telling,
      requests: withOwn(task.requests),
      messages,
      meantFor: task.meantFor && withOwn(task.meantFor),
      addressees: addressees ?? task.addressees,
    };
  const isOrder = turn.requests.length > 0;
  return {
    telling,
    dictates: turn.dictates,
    requests: isOrder ? turn.requests : task?.requests,
    messages: isOrder && !turn.switches ? [message.id] : messages,
    meantFor: task && withOwn(turn.asksForMore || turn.switches ? task.requests : []),
    addressees,
  };
}

function addresseesOf({ addressees, replies, isForKnown }: KnownAudience): string[] | undefined {
  if (isForKnown) return [];
  // Whoever wrote in may go by any name.
  const words = addressees.flatMap((each) => (each.includes('@') ? each : replies ? [] : each.split(' ')));
  return words.length > 0 ? words.map(foldWords).map(digestOf) : undefined;
}

/** The task's message, if it tells something and does not ask for a call with one of `requests` to this stranger. */
export function hiddenFrom(stranger: Destination, requests: string[], task: Task | undefined): Source | undefined {
  if (!task?.telling) return undefined;
  const wanted = requests.length > 0 ? requests : ['list:send'];
  const isAsked = !task.meantFor || wanted.some((request) => task.meantFor?.includes(request));
  return isAsked && mayBeAddressee(stranger, task) ? undefined : task.telling;
}

function mayBeAddressee({ kind, value }: Destination, { addressees }: Task): boolean {
  // An id does not tell whose it is, and a contact's own chat may have no more than a label.
  if (!addressees || kind === 'channel') return true;
  if (kind !== 'email') return addressees.length > 0;
  const address = foldWords(value);
  return [address, ...address.split(/\P{L}+/u)].some((word) => addressees.includes(digestOf(word)));
}
