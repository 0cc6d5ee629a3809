import type { Logger } from 'pino';
import { retryOnConflict } from '../../store/store.js';
import { messageOf } from '../../util/errors.js';
import { allJobs, repeatJob, type StopJob } from '../../util/repeat-job.js';
import { DAY, FOREVER, HOUR, MINUTE, SECOND } from '../../util/time.js';
import type { ReviewParts } from '../parts.js';
import { type Delivery, DeliveryQueue } from './queue.js';
import type { Receiver } from './receiver.js';

interface Failure {
  why: string;
  status?: number;
  /** What `Retry-After` asks for, in milliseconds. */
  retryAfter?: number | undefined;
}

/** When the message is due again, if ever, and until when its receiver gets no other. */
interface NextAttempt {
  due?: number;
  pause?: number;
}

const FIRST_WAITS = [SECOND, 5 * SECOND, 30 * SECOND];
const WAITS = [...FIRST_WAITS, 5 * MINUTE, 30 * MINUTE, ...[2, 5, 10, 14, 20, 24].map((hours) => hours * HOUR)];
const TIMEOUT = 15 * SECOND;
const IDLE = SECOND / 2;
const OVERLOADED = [429, 502, 503, 504];
const GONE = 410;

/** Sends each of a receiver's messages at least once, whichever sidecars on the store run this. */
export function startDelivery(app: ReviewParts, parentLog: Logger, receiver: Receiver): StopJob {
  const { store, clock } = app;
  const log = parentLog.child({ receiver: receiver.name });
  const queue = new DeliveryQueue(store, receiver);
  let askedAt = 0;
  let isKnownGone = false;

  async function fill(): Promise<number> {
    if ((await queue.pausedUntil()) === FOREVER) {
      if (!isKnownGone) log.error('the URL has answered 410 Gone, so nothing is sent until it is changed');
      isKnownGone = true;
      return MINUTE;
    }
    const isBehind = await retryOnConflict(() => queue.readLog(clock()));
    if (receiver.otherMessages && clock() - askedAt >= MINUTE) {
      await store.write(queue.adding(await receiver.otherMessages(app), clock()));
      askedAt = clock();
    }
    return isBehind ? 1 : IDLE;
  }

  async function send(stop: AbortSignal): Promise<number> {
    if ((await queue.pausedUntil()) > clock()) return IDLE;
    const taken = await queue.take(clock(), clock() + 2 * TIMEOUT);
    if (taken.length === 0) return IDLE;
    const attempts = await Promise.all(taken.map((delivery) => attempt(delivery, stop)));
    const pause = Math.max(...attempts.map(({ pause = 0 }) => pause));
    await store.write([
      ...taken.map((delivery, index) => queue.settling(delivery, attempts[index]?.due)),
      ...(pause > 0 && pause > (await queue.pausedUntil()) ? queue.pausing(pause) : []),
    ]);
    return receiver.pace;
  }

  async function attempt(delivery: Delivery, stop: AbortSignal): Promise<NextAttempt> {
    const failure = await post(delivery, stop).catch((error: Error) => ({ why: messageOf(error.cause ?? error) }));
    if (!failure) return {};
    const next = nextAttempt(receiver, delivery.attempts, failure, clock());
    const facts = { id: delivery.id, attempt: delivery.attempts + 1, failure: failure.why };
    if (next.due) log.warn(facts, 'a message will be sent again');
    else log.error(facts, 'a message was given up');
    return next;
  }

  async function post(delivery: Delivery, stop: AbortSignal): Promise<Failure | undefined> {
    const { headers, body } = await receiver.postOf(delivery, app);
    const timeout = AbortSignal.timeout(TIMEOUT);
    const response = await fetch(receiver.url, {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/json' },
      body,
      redirect: 'manual',
      signal: AbortSignal.any([stop, timeout]),
    });
    const { ok, status } = response;
    await (ok && receiver.inspect ? receiver.inspect(response, log) : response.body?.cancel());
    // Reading `timeout` here keeps it alive: Node 20 may collect a signal that only `AbortSignal.any` refers to.
    timeout.throwIfAborted();
    return ok ? undefined : { why: `status ${status}`, status, retryAfter: retryAfterOf(response, clock()) };
  }

  return allJobs([repeatJob('reading the log', log, fill), repeatJob('sending', log, send)]);
}

function nextAttempt({ getsWholeLog }: Receiver, attempts: number, failure: Failure, now: number): NextAttempt {
  const { status = 0, retryAfter } = failure;
  if (status === GONE && !getsWholeLog) return { due: now, pause: FOREVER };
  const isOverloaded = OVERLOADED.includes(status) || retryAfter !== undefined;
  // OTLP would drop what gets any other status. But a wrong token must not cost records, so they wait for its repair.
  const wait = getsWholeLog
    ? status && !isOverloaded
      ? 5 * MINUTE
      : (FIRST_WAITS[attempts] ?? MINUTE)
    : WAITS[attempts];
  if (wait === undefined) return {};
  const due = now + Math.max(Math.round(wait * (1 + Math.random() / 5)), retryAfter ?? 0);
  return isOverloaded ? { due, pause: now + (retryAfter ?? Math.min(wait, MINUTE)) } : { due };
}

/** The header gives seconds or a date. */
function retryAfterOf({ headers }: Response, now: number): number | undefined {
  const given = headers.get('retry-after') ?? '';
  const wait = /^\d+$/.test(given) ? Number(given) * SECOND : Date.parse(given) - now;
  return wait > 0 ? Math.min(wait, DAY) : undefined;
}
