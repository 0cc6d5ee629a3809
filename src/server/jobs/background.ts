import type { Logger } from 'pino';
import type { AuditIndex } from '../../review/audit-index.js';
import { startDelivery } from '../../review/delivery/deliver.js';
import type { Receiver } from '../../review/delivery/receiver.js';
import { Agents } from '../../util/agents.js';
import { allJobs, repeatJob, type StopJob } from '../../util/repeat-job.js';
import { HOUR, SECOND } from '../../util/time.js';
import type { App } from '../app.js';
import { settingsWritten } from '../site.js';
import { prune } from './retention.js';

const IDLE_BELOW_A_SECOND = 50;
const TRICKLE_RECORDS = 100;

/** Starts what a long-running sidecar does beside its requests. Stop it before the store is closed. */
export function startBackground(app: App, log: Logger, receivers: Receiver[] = []): StopJob {
  return allJobs([
    repeatJob('indexing', log, indexingStep(app.auditIndex)),
    repeatJob('retention', log, (signal) => prune(app.store, app.clock(), app.retention, signal).then(() => HOUR)),
    repeatJob('settings', log, () =>
      app.policies.protectSettings(settingsWritten(app.home, app.files)).then(() => SECOND),
    ),
    ...receivers.map((receiver) => startDelivery(app, log, receiver)),
  ]);
}

/** Indexes whole batches while the log grows slowly, and only a trickle while checks keep the sidecar busy. */
function indexingStep(index: AuditIndex): () => Promise<number> {
  let earlier = { length: 0, at: performance.now() };
  return async () => {
    const spans = await index.backlog(Agents.all);
    const now = { length: spans.reduce((sum, { to }) => sum + to, 0), at: performance.now() };
    const isIdle = now.length - earlier.length < (IDLE_BELOW_A_SECOND * (now.at - earlier.at)) / SECOND;
    earlier = now;
    const span = spans.find(({ from, to }) => from < to);
    if (!span) return SECOND;
    await index.indexBatch(isIdle ? span : { ...span, to: Math.min(span.to, span.from + TRICKLE_RECORDS) });
    return isIdle ? 1 : SECOND;
  };
}
