import { randomUUID } from 'node:crypto';
import { Keyring } from '../auth/keyring.js';
import { Providers } from '../auth/people/providers.js';
import { SignIns } from '../auth/people/sign-ins.js';
import { Tokens } from '../auth/tokens.js';
import { Verifier } from '../auth/verifier.js';
import { Gate } from '../gate/check.js';
import { ComingWrites } from '../gate/coming-writes.js';
import { Openings } from '../gate/openings.js';
import { SandboxPlanner } from '../gate/sandbox-planner.js';
import { LargeRequests } from '../gate/worker/large-requests.js';
import { SlowRules } from '../gate/worker/slow-rules.js';
import { Grants } from '../grants/grants.js';
import { endExpiredGrants } from '../grants/revocation.js';
import { AuditLog } from '../log/audit-log.js';
import { Events } from '../origins/events.js';
import type { ReadingPolicy } from '../origins/intake.js';
import { Lineages } from '../origins/lineages.js';
import { ActivePolicy } from '../policy/active.js';
import type { Bundle } from '../policy/bundle.js';
import { readingPolicyOf } from '../policy/policy.js';
import { AuditIndex } from '../review/audit-index.js';
import { draftsOf } from '../review/offered.js';
import type { ReviewParts } from '../review/parts.js';
import { AUDIENCE, noteStoreUsed, openHomeStore } from '../store/home-store.js';
import { lastingSetting } from '../store/settings.js';
import type { Store } from '../store/store.js';
import { writeProbe } from '../store/writable.js';
import { type FileSystem, localFileSystem } from '../targets/kinds/file-system.js';
import type { Home } from '../util/home.js';
import { newSealKey, Seal } from '../util/seal.js';
import type { Clock } from '../util/time.js';
import { DAY } from '../util/time.js';
import { Metrics } from './metrics.js';
import { type Protected, siteOf } from './site.js';

export interface AppOptions {
  home: Home;
  /** A PostgreSQL URL. Without one, the store is SQLite in `home`. */
  databaseUrl?: string | undefined;
  /** How long arguments, texts and what was only read are kept, in milliseconds. */
  retention?: number | undefined;
  /** The secret of this deployment's client at the OpenID Connect provider. */
  clientSecret?: string | undefined;
  clock?: Clock;
  files?: FileSystem;
  /** Stands in for the bundle that ships with Zonegate. */
  bundle?: Bundle;
  /** More paths that no call may name, and the ports of the API. */
  protect?: Protected;
}

/** Zonegate without a transport. The server and the scenario runner both use this. */
export interface App extends ReviewParts {
  home: Home;
  keyring: Keyring;
  tokens: Tokens;
  providers: Providers;
  signIns: SignIns;
  gate: Gate;
  sandboxPlanner: SandboxPlanner;
  metrics: Metrics;
  /** Rejects unless the store takes writes. */
  probeWrites(): Promise<unknown>;
  close(): Promise<void>;
}

export async function openApp(options: AppOptions): Promise<App> {
  const store = await openHomeStore(options.home, options.databaseUrl);
  try {
    return await assemble(store, options);
  } catch (error) {
    await store.close();
    throw error;
  }
}

async function assemble(store: Store, options: AppOptions): Promise<App> {
  const { home, clock = Date.now, files = localFileSystem, retention = 30 * DAY } = options;
  const audit = new AuditLog(store, clock, endExpiredGrants);
  const audience = await lastingSetting(store, AUDIENCE, () => `zonegate:${randomUUID()}`);
  const verifier = new Verifier(
    store,
    clock,
    audience,
    draftsOf(() => app),
  );
  const seal = new Seal(await lastingSetting(store, 'seal_key', newSealKey));
  noteStoreUsed(home, options.databaseUrl);
  const policies = await ActivePolicy.open({
    store,
    audit,
    verifier,
    site: siteOf(home, files, options.protect),
    bundle: options.bundle,
  });
  const lineages = new Lineages(store);
  const openings = new Openings({ store, audit, lineages, files });
  const reading = async (): Promise<ReadingPolicy> => readingPolicyOf(await policies.refresh());
  const events = new Events({ store, lineages, files, clock, reading });
  const largeRequests = new LargeRequests({ store, openings, policies, files, clock });
  const slowRules = new SlowRules();
  const keyring = new Keyring(store, audit, verifier);
  const tokens = new Tokens(store, audit, clock);
  const providers = new Providers(store, audit, verifier, tokens);
  const parts = {
    store,
    audit,
    events,
    lineages,
    openings,
    largeRequests,
    slowRules,
    policies,
    seal,
    files,
    clock,
    retention,
  };
  const comingWrites = new ComingWrites();
  const app: App = {
    ...parts,
    home,
    auditIndex: new AuditIndex(store),
    verifier,
    keyring,
    tokens,
    providers,
    signIns: new SignIns({ store, tokens, audit, providers, keyring, seal, clock, clientSecret: options.clientSecret }),
    grants: new Grants(store, audit, verifier, files, clock),
    probeWrites: writeProbe(store),
    gate: new Gate(parts, comingWrites),
    sandboxPlanner: new SandboxPlanner(parts, comingWrites),
    metrics: new Metrics(policies),
    close: () => Promise.all([largeRequests.close(), slowRules.close()]).then(() => store.close()),
  };
  return app;
}
