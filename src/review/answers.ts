import { sql } from 'kysely';
import type { Decision } from '../schema/decision.js';
import type { GrantInfo } from '../schema/grant.js';
import { query } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { Agents } from '../util/agents.js';
import type { ReviewParts } from './parts.js';
import { entriesMatching, leadOf, type Search, searchLog } from './search.js';

interface Page {
  agents: Agents;
  after: string;
  limit: number;
}

const GRANTS_FOLLOWED = 1000;

/** People give answers, so there are far fewer of them than of calls, and the query starts from them. */
const ANSWERED = { rows: sql`select term as id, id as answer from audit_terms where kind = 'about'` };

/** The ids of the first approvals, rejections and answers at a host's prompt to the calls that `searches` find. */
export async function answersTo(
  store: Store,
  searches: Search[],
  { after, limit }: Omit<Page, 'agents'>,
): Promise<string[]> {
  const answer = sql.ref<string>('lead.answer');
  const found = await store.read(
    searches.map((search) =>
      query((db) =>
        entriesMatching(db, search, ANSWERED)
          .select(answer.as('id'))
          .where(answer, '>', after)
          .orderBy(answer)
          .limit(limit),
      ),
    ),
  );
  return found.flat().map(({ id }) => id);
}

/**
 * The ids of the first records that sign or revoke a grant: one that `searches` find, an approval of
 * a call that they find, or one that covered a call in `ran`.
 */
export async function grantChanges(
  { store, audit }: ReviewParts,
  searches: Search[],
  ran: Decision[],
  { agents, after, limit }: Page,
): Promise<string[]> {
  const signed = await Promise.all([
    answersTo(store, searches, { after: '', limit: GRANTS_FOLLOWED }),
    ...searches.map((search) => searchLog(store, { ...search, type: ['grant'] }, 'asc', GRANTS_FOLLOWED)),
  ]);
  const named = (await audit.records(signed.flat())).flatMap(({ grant }) => (grant as GrantInfo | undefined)?.id ?? []);
  const covering = ran.flatMap(({ grants }) => grants.filter(({ rules }) => rules.length > 0).map(({ id }) => id));
  const keys = [...new Set([...named, ...covering])];
  if (keys.length === 0) return [];

  const search = { agents, above: after };
  const lead = leadOf({ column: 'term', kind: 'about', keys }, search);
  const changes = query((db) => entriesMatching(db, search, lead).select('lead.id').orderBy('lead.id').limit(limit));
  return (await store.all(changes)).map(({ id }) => id);
}
