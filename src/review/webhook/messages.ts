import { type AuditRow, toRecord } from '../../log/read.js';
import { needsConsent } from '../../policy/assessment.js';
import { isDecision } from '../../schema/audit.js';
import type { GrantInfo } from '../../schema/grant.js';
import { DAY, toIso } from '../../util/time.js';

/** One message of the webhook. The same news always gets the same `id`. */
export interface Announcement {
  id: string;
  type: 'approval.pending' | 'call.refused' | 'grant.expiring';
  timestamp: string;
  data: object;
}

const LONGEST_NOTICE = 3 * DAY;

/** It carries no arguments and no excerpt: a webhook's receiver is often a shared channel. */
export function refusalIn(row: AuditRow): Announcement | undefined {
  // Most records are allowed calls, which are not worth parsing.
  if (!/"decision":"(?:ask|deny)"/.test(row.record)) return undefined;
  const record = toRecord(row);
  if (!record || !isDecision(record) || record.decision === 'allow') return undefined;
  const { id, at, agent, session, tool, decision, enforced, reasons } = record;
  return {
    id,
    type: needsConsent(record) ? 'approval.pending' : 'call.refused',
    timestamp: at,
    data: { id, agent, session, tool, decision, enforced, reasons },
  };
}

/** A grant is announced in the last tenth of its life, three days ahead at most. */
export function expiryOf(grant: GrantInfo, now: number): Announcement | undefined {
  const expires = Date.parse(grant.expiresAt);
  const notice = Math.min(LONGEST_NOTICE, (expires - Date.parse(grant.issuedAt)) / 10);
  if (grant.approves || now < expires - notice) return undefined;
  return { id: `expiry-${grant.id}`, type: 'grant.expiring', timestamp: toIso(now), data: grant };
}
