import type { AuditLog } from '../log/audit-log.js';
import type { Events } from '../origins/events.js';
import type { Lineages } from '../origins/lineages.js';
import type { ActivePolicy } from '../policy/active.js';
import type { Store } from '../store/store.js';
import type { FileSystem } from '../targets/kinds/file-system.js';
import type { Seal } from '../util/seal.js';
import type { Clock } from '../util/time.js';
import type { Openings } from './openings.js';
import type { LargeRequests } from './worker/large-requests.js';
import type { SlowRules } from './worker/slow-rules.js';
export interface GateParts {
  store: Store;
  audit: AuditLog;
  events: Events;
  lineages: Lineages;
  openings: Openings;
  largeRequests: LargeRequests;
  slowRules: SlowRules;
  policies: ActivePolicy;
  seal: Seal;
  files: FileSystem;
  clock: Clock;
  /** How long D2 keeps what was only read, in milliseconds. */
  retention: number;
}
