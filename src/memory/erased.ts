import { scopeOf } from '../origins/keys.js';
import { erasedName } from '../origins/lineages.js';
import { sessionsAmong } from '../origins/sessions.js';
import type { ExportEntry } from '../schema/memory-answers.js';
import { query } from '../store/query.js';
import type { Store } from '../store/store.js';
import { Agents } from '../util/agents.js';
import { sha256 } from '../util/digest.js';
import { type Address, addressesIn } from './erased-addresses.js';

/** All that the `erasures` table keeps of somebody. */
export function partyDigest(kind: 'subject' | Address['kind'], name: string): string {
  return sha256(`${kind}\n${name}`);
}

/** The entries of an export, but for those that have been erased since they were made. */
export async function withoutErased(store: Store, agent: string, entries: ExportEntry[]): Promise<ExportEntry[]> {
  const erasures = await store.all(query((db) => db.selectFrom('erasures').selectAll().orderBy('at')));
  const erasedAt = new Map(
    erasures
      .filter(({ agents }) => Agents.matching(JSON.parse(agents)).has(agent))
      .map(({ digest, at }) => [digest, at]),
  );
  if (erasedAt.size === 0) return entries;

  const markOf = (session: string): string => erasedName(scopeOf(agent, session));
  const names = entries.flatMap((entry) => ('recall' in entry ? markOf(entry.recall.session) : []));
  const closed = new Set((await store.all(sessionsAmong({ agent, names }))).map(({ name }) => name));
  const isErased = (made: string, content: unknown, subject = ''): boolean => {
    const addresses = addressesIn(JSON.stringify(content));
    const digests = [partyDigest('subject', subject), ...addresses.map(({ kind, value }) => partyDigest(kind, value))];
    return digests.some((digest) => (erasedAt.get(digest) ?? 0) >= Date.parse(made));
  };
  return entries.filter((entry) => {
    if ('recall' in entry) return !closed.has(markOf(entry.recall.session)) && !isErased(entry.recall.at, entry.recall);
    if (!('record' in entry)) return true;
    const { record, jwt = '' } = entry;
    const claims = Buffer.from(jwt.split('.')[1] ?? '', 'base64url').toString();
    return !isErased(record.createdAt, [record, claims], record.subject);
  });
}
