import { toRecord } from '../log/read.js';
import { readSpans } from '../log/spans.js';
import type { Decision } from '../schema/decision.js';
import type { SignedBy } from '../schema/explanation.js';
import type { GrantClaims, GrantInfo } from '../schema/grant.js';
import type { Person } from '../schema/signed.js';
import { statement } from '../store/query.js';
import type { Store } from '../store/store.js';

/** An answer's record can follow two others of the same commit: a remembered grant, or what it withdrew. */
const RECORDS_OF_AN_ANSWER = 3;

const signedAmong = statement((db, p: { ids: string[] }, { among }) =>
  db
    .selectFrom('grants')
    .innerJoin('keys', 'keys.id', 'grants.issuer')
    .select(['grants.id', 'claims', 'name'])
    .where('grants.id', 'in', among(p.ids)),
);

/** By the grant's id. */
export async function signersOf(store: Store, ids: string[]): Promise<Record<string, SignedBy>> {
  const rows = await store.all(signedAmong({ ids }));
  return Object.fromEntries(
    rows.map(({ id, claims, name }) => [id, { key: name, act: (JSON.parse(claims) as GrantClaims).act }]),
  );
}

/** Who gave the answer that was committed at the place `answered`, if a key or a person did. */
export async function answererOf(
  store: Store,
  { agent, callHash }: Decision,
  answered: number,
): Promise<SignedBy | undefined> {
  const from = answered - 1;
  for await (const rows of readSpans(store, [{ agent, from, to: from + RECORDS_OF_AN_ANSWER }])) {
    for (const record of rows.flatMap((row) => toRecord(row) ?? [])) {
      const grant = record.grant as GrantInfo | undefined;
      if (grant?.approves?.call === callHash) return (await signersOf(store, [grant.id]))[grant.id];
      if (record.callHash === callHash) return record.act ? { act: record.act as Person } : undefined;
    }
  }
  return undefined;
}
