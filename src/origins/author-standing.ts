import type { OriginLookup } from './lookup.js';
import { lookupNamesOf } from './lookup-names.js';
import { FORBIDDEN, hasKnownOrigin, MAY_BE_READ } from './origin-names.js';
import { calledName, nameableRow } from './row-names.js';
import { type Author, partyOf } from './session-state.js';
import type { SessionView } from './session-view.js';
/** How a session stands to an author of something that it read. A stranger has no standing. */
export interface KnownAuthor extends Author {
  named: boolean;
}

/** An address stands for its local part. A display name never counts, since its owner chose it. */
function callingsOf({ party }: Author): string[] {
  if (party.kind !== 'email') return [];
  const local = party.value.slice(0, party.value.lastIndexOf('@'));
  return Array.from(nameableRow([{ ...party, local }], [], true).keys, calledName);
}

/** Looks up the authors that could matter, and their namesakes. Gives all of those. */
export function wantAuthors(lookup: OriginLookup, view: SessionView, matters: (author: Author) => boolean): Author[] {
  const all = view.authors.map((author) => ({ author, callings: callingsOf(author), matters: matters(author) }));
  const names = new Set(all.flatMap(({ callings, matters }) => (matters ? callings : [])));
  const wanted = all.filter(({ callings, matters }) => matters || callings.some((name) => names.has(name)));
  for (const { author, callings } of wanted) {
    lookup.want(lookupNamesOf(author.party, 'send'), view.lineage);
    for (const name of callings) lookup.wantEvidence(name, view.lineage);
  }
  return wanted.map(({ author }) => author);
}

/** The known authors among those that `wantAuthors` gave, by `partyOf`. */
export function knownAuthors(
  wanted: Author[],
  lookup: OriginLookup,
  view: SessionView,
  isGranted: (party: Author['party']) => boolean,
): Map<string, KnownAuthor> {
  const known = wanted.flatMap((author) => {
    const found = lookup.originsOf({}, lookupNamesOf(author.party, 'send'), view);
    if (!found || found.forbidden || !(hasKnownOrigin(found.origins) || isGranted(author.party))) return [];
    const said = callingsOf(author).filter((name) => {
      const evidence = lookup.evidenceFor(name, view);
      return evidence.some((origin) => origin !== MAY_BE_READ) && !evidence.includes(FORBIDDEN);
    });
    return [{ author, found, said }];
  });

  const authors = new Map<string, KnownAuthor>();
  for (const { author, found, said } of known) {
    const hasRival = (name: string): boolean =>
      known.some((other) => other.author.party.value !== author.party.value && other.said.includes(name));
    const isCalled = !found.naming && !said.every(hasRival);
    const requests = [...author.requests, ...(authors.get(partyOf(author.party))?.requests ?? [])];
    authors.set(partyOf(author.party), { ...author, requests, named: isCalled || found.namedHere === true });
  }
  return authors;
}
