import { agentsOfGrant, GRANT_TYPE, type GrantClaims } from '../schema/grant.js';
import { RECORD_TYPE, type RecordClaims } from '../schema/memory-record.js';
import type { KeyInfo, Purpose, SignedType } from '../schema/signed.js';
import type { Caller } from '../schema/token.js';
import type { Tables } from '../store/tables.js';
import { Agents } from '../util/agents.js';
import { optionalIso, toIso } from '../util/time.js';
import { visibleAgents } from './access.js';

/** What a key may sign. */
export type KeyLimits = Pick<KeyInfo, 'owner' | 'agents' | 'purposes' | 'person'>;

export const OWNER: KeyLimits = { owner: true, agents: ['*'], purposes: ['grants', 'approvals', 'memory'] };

/** Whether signed claims are just what Zonegate drafts. */
export interface Drafts {
  /** A grant or approval in answer to a refused call. */
  isAnswer(claims: GrantClaims): Promise<boolean>;
  isPackGrant(claims: GrantClaims): Promise<boolean>;
  isConfirmation(claims: RecordClaims): Promise<boolean>;
}

export interface Signature {
  key: KeyInfo;
  typ: SignedType;
  claims: unknown;
  /** Who handed it in, if it came through the API. */
  caller: Caller | undefined;
}

/** Why a key may not sign what it signed, if it may not. */
export async function overreachOf(signature: Signature, drafts: Drafts): Promise<string | undefined> {
  const { key, typ, claims, caller } = signature;
  if (key.owner) return undefined;
  if (typ !== GRANT_TYPE && typ !== RECORD_TYPE) return `is not an owner's, and only those sign a ${typ}`;
  if (key.person && caller?.key !== key.id) return 'signs only in the console, while its person is signed in';

  const own = key.person && caller ? visibleAgents(caller) : Agents.matching(key.agents);
  const wanted = typ === GRANT_TYPE ? agentsOfGrant(claims as GrantClaims) : Agents.only((claims as RecordClaims).sub);
  if (!own.covers(wanted)) return `signs for ${own}, and not for ${wanted}`;

  const lacks = (purpose: Purpose): string | undefined =>
    key.purposes.includes(purpose) ? undefined : `signs ${key.purposes.join(' and ')}, and not ${purpose}`;
  const unlessDrafted = async (purpose: Purpose, isDraft: () => Promise<boolean>): Promise<string | undefined> => {
    if (!lacks(purpose) || lacks('drafts')) return lacks(purpose);
    return (await isDraft()) ? undefined : 'signs only what Zonegate drafts';
  };
  if (typ === RECORD_TYPE) return unlessDrafted('memory', () => drafts.isConfirmation(claims as RecordClaims));
  const grant = claims as GrantClaims;
  if (!lacks('grants')) return grant.approves && lacks('approvals');
  if (!grant.approves && !grant.remembers) return unlessDrafted('grants', () => drafts.isPackGrant(grant));
  return (
    lacks('approvals') ?? ((await drafts.isAnswer(grant)) ? undefined : "signs only what a call's explanation offers")
  );
}

/** The keys that can sign for the caller's agents, with no word of other agents or people. */
export function keysShownTo(caller: Caller, keys: KeyInfo[]): KeyInfo[] {
  const visible = visibleAgents(caller);
  if (visible.isAll) return keys;
  return keys.flatMap((key) => {
    if (key.owner || key.id === caller.key) return key;
    const agents = Agents.matching(key.agents).within(visible).patterns;
    return agents.length > 0 ? { ...key, agents } : [];
  });
}

export function describeKey(row: Tables['keys']): KeyInfo {
  return {
    id: row.id,
    name: row.name,
    key: JSON.parse(row.jwk),
    owner: row.owner === 1,
    agents: JSON.parse(row.agents),
    purposes: JSON.parse(row.purposes),
    person: row.person === null ? undefined : JSON.parse(row.person),
    enrolledAt: toIso(row.enrolled_at),
    enrolledBy: row.enrolled_by ?? undefined,
    revokedAt: optionalIso(row.revoked_at),
  };
}

export function columnsOf({ owner, agents, purposes, person }: KeyLimits) {
  const list = (items: string[]): string => JSON.stringify([...new Set(items)].sort());
  return {
    owner: Number(owner),
    agents: list(agents),
    purposes: list(purposes),
    person: person ? JSON.stringify(person) : null,
  };
}
