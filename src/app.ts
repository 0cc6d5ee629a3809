import { randomUUID } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { AuditLog } from './audit/log.js';
import { AuditQueries } from './audit/queries.js';
import { Gate } from './gate/check.js';
import { endExpiredGrants, Grants } from './grants/grants.js';
import type { Home } from './home.js';
import { Memory } from './memory/records.js';
import { Metrics } from './metrics/metrics.js';
import { ActivePolicy } from './policy/active.js';
import type { Bundle } from './policy/bundle.js';
import type { Site } from './policy/site.js';
import { newSealKey, Seal } from './privacy/seal.js';
import { Events } from './provenance/events.js';
import { Sessions } from './provenance/sessions.js';
import { Keyring } from './signing/keyring.js';
import { Verifier } from './signing/verifier.js';
import { AUDIENCE, noteStoreUsed, openHomeStore } from './store/home-store.js';
import { lastingSetting } from './store/settings.js';
import type { Store } from './store/store.js';
import { writeProbe } from './store/writable.js';

import { type FileSystem, localFileSystem } from './targets/file-system.js';
import { parsePath } from './targets/path.js';
import type { Clock } from './time.js';
import { Tokens } from './tokens/tokens.js';

export interface AppOptions {
  home: Home;
  /** A PostgreSQL URL. Without one, the store is SQLite in `home`. */
  databaseUrl?: string | undefined;
  clock?: Clock;
  files?: FileSystem;
  /** Stands in for the bundle that ships with Zonegate. */
  bundle?: Bundle;
  /** More paths that no call may name, and the ports of the API. */
  protect?: { paths?: string[]; ports?: number[] };
}

/** Zonegate without a transport. The server and the scenario runner both use this. */
export interface App {
  home: Home;
  store: Store;
  clock: Clock;
  audit: AuditLog;
  auditQueries: AuditQueries;
  verifier: Verifier;
  keyring: Keyring;
  tokens: Tokens;
  grants: Grants;
  policies: ActivePolicy;
  events: Events;
  sessions: Sessions;
  seal: Seal;
  /** Rejects unless the store takes writes. */
  probeWrites(): Promise<unknown>;
  memory: Memory;
  gate: Gate;
  metrics: Metrics;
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
  const { home, clock = Date.now, files = localFileSystem } = options;
  const audit = new AuditLog(store, clock, endExpiredGrants);
  const verifier = new Verifier(store, clock, await lastingSetting(store, AUDIENCE, () => `zonegate:${randomUUID()}`));
  const seal = new Seal(await lastingSetting(store, 'seal_key', newSealKey));
  noteStoreUsed(home, options.databaseUrl);
  const policies = await ActivePolicy.open({
    store,
    audit,
    verifier,
    site: siteOf(options, files),
    bundle: options.bundle,
  });
  const sessions = new Sessions(store);
  const declarations = async () => (await policies.refresh()).declarations;
  const events = new Events({ store, files, clock, declarations });
  return {
    home,
    store,
    clock,
    audit,
    auditQueries: new AuditQueries(store),
    verifier,
    keyring: new Keyring(store, audit, verifier),
    tokens: new Tokens(store, audit, clock),
    grants: new Grants(store, audit, verifier, files, clock),
    policies,
    events,
    sessions,
    seal,
    probeWrites: writeProbe(store),
    memory: new Memory({ store, audit, verifier, policies, events, sessions, files, clock }),
    gate: new Gate({ store, audit, events, sessions, policies, seal, files, clock }),
    metrics: new Metrics(policies),
    close: () => store.close(),
  };
}

function siteOf({ home, protect = {} }: AppOptions, files: FileSystem): Site {
  const resolved = (path: string): string => parsePath(path, { files, cwd: process.cwd() }).value;
  const installed = ['.', '../bundles', '../policies'].map((path) => fileURLToPath(new URL(path, import.meta.url)));
  return {
    private: [home.folder, home.keyFile, ...(protect.paths ?? [])].map(resolved),
    readOnly: installed.map(resolved),
    ports: protect.ports ?? [],
    userHome: resolved('~'),
  };
}
