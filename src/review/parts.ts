import type { Grants } from '../grants/grants.js';
import type { MemoryParts } from '../memory/parts.js';
import type { Seal } from '../util/seal.js';
import type { AuditIndex } from './audit-index.js';
export interface ReviewParts extends MemoryParts {
  auditIndex: AuditIndex;
  grants: Grants;
  seal: Seal;
}
