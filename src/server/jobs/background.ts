import type { Logger } from 'pino';
import { startDelivery } from '../../review/delivery/deliver.js';
import type { Receiver } from '../../review/delivery/receiver.js';
import { Agents } from '../../util/agents.js';
import { allJobs, repeatJob, type StopJob } from '../../util/repeat-job.js';
import { HOUR, SECOND } from '../../util/time.js';
import type { App } from '../app.js';
import { settingsWritten } from '../site.js';
import { prune } from './retention.js';

/** After so many new records the index rests only briefly, since a query has to wait for what it lags behind. */
const BUSY_RECORDS = 100;

/** Starts what a long-running sidecar does beside its requests. Stop it before the store is closed. */
export function startBackground(app: App, log: Logger, receivers: Receiver[] = []): StopJob {
  return allJobs([
    repeatJob('indexing', log, async (signal) =>
      (await app.auditIndex.catchUp(Agents.all, signal)) < BUSY_RECORDS ? SECOND : SECOND / 5,
    ),
    repeatJob('retention', log, (signal) => prune(app.store, app.clock(), app.retention, signal).then(() => HOUR)),
    repeatJob('settings', log, () =>
      app.policies.protectSettings(settingsWritten(app.home, app.files)).then(() => SECOND),
    ),
    ...receivers.map((receiver) => startDelivery(app, log, receiver)),
  ]);
}
