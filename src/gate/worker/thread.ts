import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { Events } from '../../origins/events.js';
import { Lineages } from '../../origins/lineages.js';
import { readingPolicyOf } from '../../policy/policy.js';
import { eventSchema } from '../../schema/event.js';
import { remoteStore } from '../../store/remote.js';
import { localFileSystem, snapshotOf } from '../../targets/kinds/file-system.js';
import { parseOrThrow } from '../../util/errors.js';
import { parseJsonBody, refuseManyValues } from '../../util/json-body.js';
import { limits } from '../../util/limits.js';
import { readArguments } from '../call.js';
import { reportEvent } from '../report.js';
import { link, type MainCalls, type SentPolicy, type WorkerCalls, type WorkerSettings } from './link.js';

const { dialect, home } = workerData as WorkerSettings;
const files = { ...localFileSystem, home };
let policy: SentPolicy;

const main: MainCalls = link<MainCalls, WorkerCalls>(parentPort as MessagePort, {
  usePolicy(sent) {
    policy = sent;
  },
  readArguments: (request, groups) => readArguments(request, policy, snapshotOf(files), groups),
  report(agent, body, now, session) {
    refuseManyValues(body, limits.valuesPerEvent);
    const offset = now - Date.now();
    const events = new Events({ store, lineages, files, reading, clock: () => Date.now() + offset });
    return reportEvent(
      { events, openings: main },
      agent,
      parseOrThrow(eventSchema, parseJsonBody(body), 'invalid_request'),
      session,
    );
  },
});

const store = remoteStore(dialect, main.runQueries);
const lineages = new Lineages(store);
const reading = () => main.refreshPolicy().then(() => readingPolicyOf(policy));
