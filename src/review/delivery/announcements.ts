import { type AuditRow, toRecord } from '../../log/read.js';
import { needsConsent } from '../../policy/assessment.js';
import { isDecision } from '../../schema/audit.js';
import type { Decision } from '../../schema/decision.js';
import type { GrantInfo } from '../../schema/grant.js';
import type { Query } from '../../store/query.js';
import { deleteBy } from '../../store/statements.js';
import { Agents } from '../../util/agents.js';
import { DAY, toIso } from '../../util/time.js';
import type { Message, Receiver } from './receiver.js';

export type AnnouncedRefusal = Pick<
  Decision,
  'id' | 'agent' | 'session' | 'tool' | 'decision' | 'enforced' | 'reasons'
>;

/** News for a person. */
export type Announcement = { timestamp: string } & (
  | { type: 'approval.pending' | 'call.refused'; data: AnnouncedRefusal }
  | { type: 'grant.expiring'; data: GrantInfo }
);

const LONGEST_NOTICE = 3 * DAY;

const remove = deleteBy('deliveries', 'id');

/** Makes messages of the last day's refusals and of expiring grants, but for those of which `format` makes nothing. */
export function announcing(
  format: (announcement: Announcement) => object | undefined,
): Pick<Receiver, 'messagesIn' | 'otherMessages'> {
  const messageOf = (id: string, announcement: Announcement | undefined): Message[] => {
    const body = announcement && format(announcement);
    return body ? [{ id, payload: JSON.stringify(body) }] : [];
  };
  return {
    messagesIn: (rows, now) => rows.flatMap((row) => (row.at > now - DAY ? messageOf(row.id, refusalIn(row)) : [])),
    otherMessages: async ({ grants, clock }) =>
      (await grants.list({ agents: Agents.all })).flatMap((grant) =>
        messageOf(`expiry-${grant.id}`, expiryOf(grant, clock())),
      ),
  };
}

/** Takes what has not been sent about a decision or a grant out of the queues. */
export function dropAnnouncements(id: string): Query[] {
  return ['webhook', 'slack'].flatMap((receiver) =>
    [id, `expiry-${id}`].map((about) => remove({ id: `${receiver}:${about}` })),
  );
}

/** It carries no arguments and no excerpt: a receiver is often a shared channel. */
function refusalIn(row: AuditRow): Announcement | undefined {
  // Most records are allowed calls, which are not worth parsing.
  if (!/"decision":"(?:ask|deny)"/.test(row.record)) return undefined;
  const record = toRecord(row);
  if (!record || !isDecision(record) || record.decision === 'allow') return undefined;
  const { id, at, agent, session, tool, decision, enforced, reasons } = record;
  return {
    type: needsConsent(record) ? 'approval.pending' : 'call.refused',
    timestamp: at,
    data: { id, agent, session, tool, decision, enforced, reasons },
  };
}

/** A grant is announced in the last tenth of its life, three days ahead at most. */
function expiryOf(grant: GrantInfo, now: number): Announcement | undefined {
  const expires = Date.parse(grant.expiresAt);
  const notice = Math.min(LONGEST_NOTICE, (expires - Date.parse(grant.issuedAt)) / 10);
  if (grant.approves || now < expires - notice) return undefined;
  return { type: 'grant.expiring', timestamp: toIso(now), data: grant };
}
