import { createHmac } from 'node:crypto';
import type { Logger } from 'pino';
import { DEPLOYMENT } from '../../log/chain.js';
import { claimSpan, readSpans, unreadSpans } from '../../log/spans.js';
import { type Query, statement } from '../../store/query.js';
import { insertInto, updateBy } from '../../store/statements.js';
import { retryOnConflict } from '../../store/store.js';
import type { Tables } from '../../store/tables.js';
import { Agents } from '../../util/agents.js';
import { messageOf, ZonegateError } from '../../util/errors.js';
import { plainHttpUrl } from '../../util/http-url.js';
import { allJobs, repeatJob, type StopJob } from '../../util/repeat-job.js';
import { DAY, FOREVER, HOUR, MINUTE, SECOND, toSeconds } from '../../util/time.js';
import type { ReviewParts } from '../parts.js';
import { type Announcement, expiryOf, refusalIn } from './messages.js';

export interface Webhook {
  url: string;
  key: Buffer;
}

type Delivery = Tables['deliveries'];

const READER = 'webhook';
const RETRY_AFTER = [SECOND, 5 * SECOND, 30 * SECOND, 5 * MINUTE, 30 * MINUTE, 2 * HOUR, 6 * HOUR, 15 * HOUR];
const TIMEOUT = 10 * SECOND;
const AT_ONCE = 8;
const RECORDS_A_STEP = 10_000;
const SHORTEST_KEY = 16;

/** Checks the settings. A secret is `whsec_` and Base64, as Standard Webhooks has it, or any other text. */
export function webhookOf(url: string | undefined, secret = ''): Webhook | undefined {
  if (!url) return undefined;
  plainHttpUrl(url, 'The webhook needs an http or https URL with no user name or password');
  const key = secret.startsWith('whsec_') ? Buffer.from(secret.slice(6), 'base64') : Buffer.from(secret);
  if (key.length >= SHORTEST_KEY) return { url, key };
  throw new ZonegateError(
    'invalid_request',
    `The webhook is signed, so $ZONEGATE_WEBHOOK_SECRET must hold at least ${SHORTEST_KEY} bytes`,
  );
}

const insert = insertInto('deliveries', ['id', 'payload', 'attempts', 'due', 'at'], 'skip');

// Moving `due` ahead reserves the message. Another sidecar takes it only if this one has not finished by then.
const takeDue = statement((db, p: { now: number; until: number }) =>
  db
    .updateTable('deliveries')
    .set({ due: p.until })
    .where('id', 'in', db.selectFrom('deliveries').select('id').where('due', '<=', p.now).orderBy('due').limit(AT_ONCE))
    .where('due', '<=', p.now)
    .returningAll(),
);

const settle = updateBy('deliveries', ['id'], ['attempts', 'due']);

const hasStarted = statement((db, _: object) =>
  db.selectFrom('cursors').select('seq').where('reader', '=', READER).limit(1),
);

/** Announces refusals and expiring grants, each at least once, whichever sidecars on the store run it. */
export function startWebhook(app: ReviewParts, log: Logger, webhook: Webhook): StopJob {
  let grantsSeenAt = 0;
  return allJobs([
    repeatJob('reading the log for the webhook', log, async () => {
      const isBehind = await retryOnConflict(() => queueRefusals(app));
      if (app.clock() - grantsSeenAt >= MINUTE) grantsSeenAt = await queueExpiries(app);
      return isBehind ? 1 : SECOND / 2;
    }),
    repeatJob('the webhook', log, async (signal) => {
      const now = app.clock();
      const [taken] = await app.store.write([takeDue({ now, until: now + 3 * TIMEOUT })]);
      await Promise.all(taken.map((delivery) => deliver(app, log, webhook, delivery, signal)));
      return taken.length > 0 ? 1 : SECOND / 2;
    }),
  ]);
}

function enqueue({ id, ...message }: Announcement, at: number): Query {
  return insert({ id, payload: JSON.stringify(message), attempts: 0, due: at, at });
}

/** Gives whether more of the log is waiting. */
async function queueRefusals({ store, clock }: ReviewParts): Promise<boolean> {
  const spans = await unreadSpans(store, READER, Agents.all);
  // A new webhook starts with what happens next.
  if ((await store.all(hasStarted({}))).length === 0) {
    const chains = spans.length > 0 ? spans : [{ agent: DEPLOYMENT, from: 0, to: 0 }];
    await store.write(chains.map((span) => claimSpan(READER, span)));
    return false;
  }
  for (const { agent, from, to } of spans.filter((span) => span.from < span.to)) {
    const span = { agent, from, to: Math.min(to, from + RECORDS_A_STEP) };
    const now = clock();
    const writes = [claimSpan(READER, span)];
    for await (const rows of readSpans(store, [span])) {
      const news = rows.flatMap((row) => (row.at > now - DAY && refusalIn(row)) || []);
      writes.push(...news.map((announcement) => enqueue(announcement, now)));
    }
    await store.write(writes);
  }
  return spans.some(({ from, to }) => to - from > RECORDS_A_STEP);
}

async function queueExpiries({ store, clock, grants }: ReviewParts): Promise<number> {
  const now = clock();
  const news = (await grants.list({ agents: Agents.all })).flatMap((grant) => expiryOf(grant, now) ?? []);
  await store.write(news.map((announcement) => enqueue(announcement, now)));
  return now;
}

async function deliver(
  app: ReviewParts,
  log: Logger,
  webhook: Webhook,
  delivery: Delivery,
  stop: AbortSignal,
): Promise<void> {
  const { id, attempts } = delivery;
  const failure = await post(webhook, delivery, app.clock(), stop).catch((error: Error) =>
    messageOf(error.cause ?? error),
  );
  const wait = failure === undefined ? undefined : RETRY_AFTER[attempts];
  if (failure !== undefined) {
    log.warn(
      { id, attempt: attempts + 1, failure },
      wait ? 'the webhook will be tried again' : 'the webhook was given up',
    );
  }
  await app.store.write([settle({ id, attempts: attempts + 1, due: wait ? app.clock() + wait : FOREVER })]);
}

/** Gives what went wrong, if anything. */
async function post(
  { url, key }: Webhook,
  { id, payload }: Delivery,
  now: number,
  stop: AbortSignal,
): Promise<string | undefined> {
  const timestamp = String(toSeconds(now));
  const signature = createHmac('sha256', key).update(`${id}.${timestamp}.${payload}`).digest('base64');
  const timeout = AbortSignal.timeout(TIMEOUT);
  const response = await fetch(url, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      'webhook-id': id,
      'webhook-timestamp': timestamp,
      'webhook-signature': `v1,${signature}`,
    },
    body: payload,
    redirect: 'manual',
    signal: AbortSignal.any([stop, timeout]),
  });
  await response.body?.cancel();
  // Reading `timeout` here keeps it alive: Node 20 may collect a signal that only `AbortSignal.any` refers to.
  timeout.throwIfAborted();
  return response.ok ? undefined : `status ${response.status}`;
}
