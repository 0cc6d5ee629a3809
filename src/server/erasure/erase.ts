import { DEPLOYMENT } from '../../log/chain.js';
import { wholeChains } from '../../log/spans.js';
import { isLive } from '../../memory/rows.js';
import type { AuditRecord } from '../../schema/audit.js';
import type { Erased, ErasureRequest } from '../../schema/erasure.js';
import { AUTHORITY } from '../../schema/memory-record.js';
import { dropRemains } from '../../store/remains.js';
import { insertInto } from '../../store/statements.js';
import { Agents } from '../../util/agents.js';
import { isObject } from '../../util/json.js';
import type { App } from '../app.js';
import { closing, type Holdings, holdingsOf } from './holdings.js';
import { eraseInChain } from './log.js';
import { removeMentions } from './mentions.js';
import { type Party, partyIn } from './party.js';
import { closeSessions, removeSessions, revokeRoleTokens } from './sessions.js';
import { removeGrants, removeRecords, shortenLists } from './signed.js';

export const noteErasure = insertInto('erasures', ['digest', 'agents', 'at'], ['digest', 'agents']);

/** Removes all that is held about a subject or an address. If it is cut short, the same request finishes it. */
export async function erase(app: App, request: ErasureRequest, agents: Agents): Promise<Erased> {
  const party = partyIn(request);
  return request.preview
    ? summaryOf(await holdingsOf(app.store, party, agents), app.clock())
    : eraseParty(app, party, agents);
}

export async function eraseParty(app: App, party: Party, agents: Agents): Promise<Erased> {
  const { store, auditIndex, clock } = app;
  let held = await holdingsOf(store, party, agents);
  await store.write(
    party.digests.map((digest) => noteErasure({ digest, agents: JSON.stringify(agents.patterns), at: clock() })),
  );
  await closeSessions(app, held.sessions);
  // Until they were closed, the sessions could still write notes.
  if (held.sessions.length > 0) {
    held = await holdingsOf(store, party, agents);
    await closeSessions(
      app,
      held.sessions.filter(({ subject }) => subject !== closing(subject)),
    );
  }
  await revokeRoleTokens(app, held);

  const chains = await wholeChains(store, Agents.all);
  await auditIndex.catchUp(Agents.all);
  const isTheirs = testOfRecords(party, held);
  let log = 0;
  for (const chain of chains)
    if (chain.agent === DEPLOYMENT || agents.has(chain.agent)) log += await eraseInChain(app, chain, isTheirs);

  await removeGrants(app, held.grants);
  await removeRecords(app, held.records);
  await shortenLists(app, party, held.lists);
  await removeSessions(store, held.sessions);
  const names = chains.map(({ agent }) => agent).filter((agent) => agents.has(agent));
  const texts = party.subject === undefined ? await removeMentions(app, party, agents, names) : undefined;
  await dropRemains(store);
  return { ...summaryOf(held, clock()), log, texts };
}

function summaryOf({ sessions, records, lists, grants }: Holdings, now: number): Erased {
  return {
    sessions: sessions.length,
    records: records.length,
    signed: records.filter((row) => row.authority === AUTHORITY.signed && isLive(row, now)).map(({ id }) => id),
    lists: lists.map(({ id }) => id),
    grants: grants.filter(({ live_until }) => live_until > now).map(({ id }) => id),
  };
}

/** Of the deployment's own records, those about keys, policy and lasting tokens stay. */
function testOfRecords(party: Party, { hasSession, records, grants }: Holdings) {
  const ids = new Set<unknown>([...records, ...grants].map(({ id }) => id));
  return ({ agent, session, subject, record, grant, token }: AuditRecord, text: string): boolean => {
    if (isObject(token)) return hasSession(token.agent, token.session);
    if (ids.has(record) || (isObject(grant) && ids.has(grant.id))) return true;
    if (agent === DEPLOYMENT) return false;
    return hasSession(agent, session) || (subject !== undefined && subject === party.subject) || party.isIn(text);
  };
}
