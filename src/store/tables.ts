import type { AuditTables } from './schema/audit.js';
import type { DeploymentTables } from './schema/deployment.js';
import type { GateTables } from './schema/gate.js';
import type { HostTables } from './schema/hosts.js';
import type { MemoryTables } from './schema/memory.js';
import type { PolicyTables } from './schema/policy.js';
import type { ProvenanceTables } from './schema/provenance.js';

/** The newest schema. Times are milliseconds since the epoch. */
export type Tables = { migrations: { version: number } } & DeploymentTables &
  GateTables &
  ProvenanceTables &
  AuditTables &
  MemoryTables &
  PolicyTables &
  HostTables;
