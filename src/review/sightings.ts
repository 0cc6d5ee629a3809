import { withAgentsIn } from '../log/spans.js';
import { keyOf } from '../origins/keys.js';
import { lookupNamesOf } from '../origins/lookup-names.js';
import { withoutScheme } from '../origins/scan.js';
import { findShowings } from '../origins/seen/lookup.js';
import { sightingOf } from '../origins/untrusted.js';
import { startsWith } from '../store/prefixes.js';
import { query, statement } from '../store/query.js';
import type { Store } from '../store/store.js';
import { channelName } from '../targets/kinds/channel.js';
import { hostName, nameOf } from '../targets/names.js';
import { asLogged, destinationOf, prefixesOf, withoutWildcards } from './spelling.js';

interface Page {
  agent: string;
  after: string;
  limit: number;
}

export const agentsWithEvents = statement((db, _: object) => withAgentsIn(db, 'events').select('name'));

const eventsNaming = statement((db, p: Page & { value: string }) =>
  db
    .selectFrom('sightings')
    .select('event as id')
    .where('agent', '=', p.agent)
    .where('value', '=', p.value)
    .where('event', '>', p.after)
    .orderBy('event')
    .limit(p.limit),
);

const eventsUnder = (prefix: string, { agent, after, limit }: Page) =>
  query((db) =>
    db
      .selectFrom('sightings')
      .select('event as id')
      .distinct()
      .where('agent', '=', agent)
      .where(startsWith('value', prefix))
      .where('event', '>', after)
      .orderBy('event')
      .limit(limit),
  );

const firstEvents = statement((db, p: { digests: number[]; after: string }, { each }) =>
  db
    .selectFrom(each(p.digests, 'integer').as('wanted'))
    .innerJoin('untrusted', 'untrusted.digest', 'wanted.value')
    .select('event as id')
    .where('event', '>', p.after),
);

export const eventsFrom = statement((db, p: Page & { source: string }) =>
  db
    .selectFrom('events')
    .select('id')
    .where('agent', '=', p.agent)
    .where('source', '=', p.source)
    .where('id', '>', p.after)
    .orderBy('id')
    .limit(p.limit),
);

export const valuesIn = statement((db, p: { event: string; limit: number }) =>
  db.selectFrom('sightings').select('value').where('event', '=', p.event).limit(p.limit),
);

export const countValuesIn = statement((db, p: { event: string }) =>
  db
    .selectFrom('sightings')
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .where('event', '=', p.event),
);

/** The spellings under which a value that a person typed may have been sighted. */
export function spellingsOf(typed: string): string[] {
  const value = asLogged(typed);
  const otherScheme = value.replace(/^http(s?):/, (_, secure) => (secure ? 'http:' : 'https:'));
  const site = destinationOf(`${typed}/`)?.value ?? value;
  return [...new Set([value, otherScheme, site, channelName(typed)])];
}

/** What the sightings start with that lie in a typed domain or folder. */
export function sightingPrefixesOf(typed: string): string[] {
  return prefixesOf(typed, (value) => spellingsOf(value).map(sightingOf));
}

/** The ids of the events that named a value. Of a value that is no plain destination, only the first is known. */
export async function sightingsOf(store: Store, typed: string, page: Page): Promise<string[]> {
  const destination = destinationOf(typed);
  const { words } = lookupNamesOf({ kind: 'undeclared', value: typed }, 'send');
  const names = destination
    ? [withoutScheme(nameOf(destination))]
    : [
        nameOf({ kind: 'path', value: typed }),
        hostName(typed.toLowerCase()),
        ...(words.length === 1 ? words.flat() : []),
      ];
  const isPattern = /^[*@]/.test(typed) && withoutWildcards(typed) !== typed;
  const sought = isPattern ? [] : names;
  const shown = (await findShowings(store, page.agent, '', sought)).flat().filter(({ id }) => id > page.after);
  const found = await store.read([
    firstEvents({ digests: sought.map((name) => keyOf(page.agent, name).short), after: page.after }),
    ...spellingsOf(typed).map((value) => eventsNaming({ ...page, value: sightingOf(value) })),
    ...sightingPrefixesOf(typed).map((prefix) => eventsUnder(prefix, page)),
  ]);
  return [...shown, ...found.flat()].map(({ id }) => id);
}
