import type { Address } from '../../memory/erased-addresses.js';
import { keptTextOf } from '../../origins/kept-text.js';
import { keyOf, subjectScopeOf, withoutScope } from '../../origins/keys.js';
import { FORBIDDEN, PLANTED, SPARED, WRITTEN } from '../../origins/origin-names.js';
import { digestOf, seedOf } from '../../origins/seen/digests.js';
import { dropFromTree } from '../../origins/seen/tree.js';
import type { SessionState } from '../../origins/session-state.js';
import { changeSession } from '../../origins/sessions.js';
import type { Query } from '../../store/query.js';
import { deleteBy, updateBy } from '../../store/statements.js';
import { retryOnConflict } from '../../store/store.js';
import { rowsWhere } from '../../store/sweep.js';
import type { Tables } from '../../store/tables.js';
import { namesOf } from '../../targets/names.js';
import type { Agents } from '../../util/agents.js';
import { entryOf } from '../../util/maps.js';
import { ROWS_A_TURN, runsOf } from '../../util/slices.js';
import type { App } from '../app.js';
import type { Party } from './party.js';

/** These digests can only refuse a call. Without them, to ask for erasure would be a way to get a planted address trusted. */
const SUSPICIONS = [PLANTED, WRITTEN, FORBIDDEN, SPARED];

const changeEvent = updateBy('events', ['id'], ['source', 'call', 'text', 'packed']);
const dropQuery = updateBy('recalls', ['id'], ['query']);
const removeDigest = deleteBy('untrusted', 'digest');
const removeGroup = deleteBy('vouches', 'key');
const removeEvidence = deleteBy('vouches', 'key', 'origin', 'record');

/**
 * Takes an address out of all that is not erased whole. Gives the number of events that lost their text.
 *
 * @param names Those of the `agents` that have a log.
 */
export async function removeMentions(
  { store, policies }: App,
  party: Party,
  agents: Agents,
  names: string[],
): Promise<number> {
  const known = party.addresses.flatMap((address) => namesOfAddress(address, policies.current.config.party_ids));
  const keysOf = (agent: string, scope = '') => known.map((name) => keyOf(agent, scope + name));
  const mentions = (row: object): boolean => party.isIn(JSON.stringify(row));
  const isTheirs = (row: { agent: string }): boolean => agents.has(row.agent) && mentions(row);
  async function change<Name extends keyof Tables>(
    table: Name,
    key: (keyof Tables[Name] & string)[],
    test: (row: Tables[Name]) => boolean,
    writesFor?: (row: Tables[Name]) => Query[],
  ): Promise<void> {
    const remove = deleteBy(table, ...key);
    for await (const rows of rowsWhere(store, table, key, test)) await store.write(rows.flatMap(writesFor ?? remove));
  }

  // A text can hold it in base64, where only its sighting tells.
  const sighted = new Set<string>();
  for await (const rows of rowsWhere(store, 'sightings', ['agent', 'value', 'event'], isTheirs))
    for (const { event } of rows) sighted.add(event);
  let texts = 0;
  await change(
    'events',
    ['id'],
    (row) => sighted.has(row.id) || (agents.has(row.agent) && mentions({ ...row, packed: keptTextOf(row) })),
    ({ id, source, call, text }) => {
      if (text !== null) texts++;
      return [
        changeEvent({ id, source: party.leftOut(source), call: call && party.leftOut(call), text: null, packed: null }),
      ];
    },
  );
  await change('sightings', ['agent', 'value', 'event'], isTheirs);
  await change('recalls', ['id'], isTheirs, ({ id }) => [dropQuery({ id, query: null })]);
  await change('calls', ['agent', 'session', 'call'], isTheirs);
  await change('unplaced_paths', ['agent', 'session', 'event'], isTheirs);
  await change('record_links', ['kind', 'value', 'agent', 'record'], isTheirs);

  const digests = new Set(names.flatMap((agent) => keysOf(agent).map(({ long }) => long)));
  await change('row_names', ['key', 'row', 'record'], ({ row }) => [...digests].some((digest) => row.includes(digest)));
  // A thread that has lost a member must count as unknown, so all of its evidence goes.
  await change(
    'vouches',
    ['key', 'origin', 'record'],
    ({ key, origin }) => party.isIn(origin) || (digests.has(withoutScope(key)) && !SUSPICIONS.includes(origin)),
    (row) => [party.isIn(row.origin) ? removeGroup(row) : removeEvidence(row)],
  );

  const scopes = new Map(names.map((agent) => [agent, new Set([''])]));
  for await (const rows of rowsWhere(store, 'sessions', ['agent', 'name'], ({ agent }) => agents.has(agent))) {
    for (const { agent, subject } of rows)
      entryOf(scopes, agent, () => new Set([''])).add(subjectScopeOf(agent, subject));
    for (const { agent, name: session } of rows.filter(({ state }) => party.isIn(state)))
      await retryOnConflict(async () =>
        store.write(await changeSession(store, { agent, session }, (state) => leaveOut(party, state))),
      );
  }
  for (const [agent, its] of scopes) {
    for (const run of runsOf([...its], ROWS_A_TURN))
      await store.write(
        run.flatMap((scope) => keysOf(agent, scope)).map(({ short }) => removeDigest({ digest: short })),
      );
    const seen = new Set([...its].flatMap((scope) => known.map((name) => digestOf(seedOf(agent, scope), name))));
    await dropFromTree(store, agent, ({ digest }) => seen.has(digest));
  }
  return texts;
}

/** The names under which an address can have an origin. */
function namesOfAddress({ kind, value }: Address, partyIds: string[]): string[] {
  if (kind === 'email') return namesOf({ kind, value });
  const values = kind === 'phone' ? [value, `+${value}`] : [value];
  return ['phone', 'chat', ...partyIds].flatMap((id) =>
    values.flatMap((value) => namesOf({ kind: `id:${id}`, value })),
  );
}

function leaveOut(party: Party, state: SessionState): void {
  for (const entries of [state.names ?? {}, state.authors ?? {}])
    for (const [key, entry] of Object.entries(entries)) if (party.isIn(JSON.stringify(entry))) delete entries[key];
  Object.assign(state, JSON.parse(party.leftOut(JSON.stringify(state))));
}
