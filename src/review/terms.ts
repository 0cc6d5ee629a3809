import { NOTE_SOURCE } from '../memory/exposure.js';
import { destinationsInText, isUnparsed } from '../origins/unparsed.js';
import { type AuditRecord, isDecision } from '../schema/audit.js';
import type { GrantInfo } from '../schema/grant.js';
import { storable } from '../store/storable.js';
import { sha256 } from '../util/digest.js';
import { domainFirst } from '../util/domain-first.js';
import { isObject } from '../util/json.js';
import { asLogged } from './spelling.js';

/** What a record can have several of, and be found by. `about` is the id of a decision or a grant. */
export const TERM_KINDS = ['reason', 'value', 'source', 'about'] as const;
export type TermKind = (typeof TERM_KINDS)[number];

const LONGEST_TERM = 200;

/** One spelling for the ways in which people type a value. */
export function foldValue(value: string): string {
  return value.toLowerCase().replace(/^(?:#|https?:\/\/)(?=.)|(?<=.)\/$/g, '');
}

/** A text as the index has it. PostgreSQL takes no long key. */
export function toTerm(kind: TermKind, text: string): string {
  const term = storable(kind === 'value' ? domainFirst(foldValue(text)) : text);
  return term.length <= LONGEST_TERM ? term : `${term.slice(0, LONGEST_TERM).toWellFormed()}… ${sha256(term)}`;
}

export function termsOf(record: AuditRecord): Record<TermKind, Set<string>> {
  const terms: Record<TermKind, Set<string>> = {
    reason: new Set(),
    value: new Set(),
    source: new Set(),
    about: new Set(),
  };
  const add = (kind: TermKind, text: unknown): unknown =>
    typeof text === 'string' && terms[kind].add(toTerm(kind, text));
  // A damaged record may lack any of its fields.
  const listed = <Item>(items: Item[] | undefined): Item[] => (Array.isArray(items) ? items.filter(isObject) : []);

  if (isDecision(record)) {
    for (const { code } of [...listed(record.reasons), ...listed(record.observed)]) add('reason', code);
    for (const named of Array.isArray(record.mentions) ? record.mentions : []) add('value', asLogged(String(named)));
    for (const target of listed(record.targets)) {
      const { value, source } = target;
      add('value', value);
      if (isUnparsed(target) && typeof value === 'string')
        for (const named of destinationsInText(value)) add('value', asLogged(named));
      add('source', source?.id);
      add('source', source?.name);
    }
  }
  const grant = record.grant as GrantInfo | undefined;
  if (record.type === 'grant') for (const { match } of listed(grant?.allow)) add('value', match);
  // Only ids, so that nothing of an erased call stays with the answer to it.
  add('about', grant?.approves?.decision ?? grant?.id ?? record.answers);
  if (typeof record.record === 'string') add('source', NOTE_SOURCE + record.record);
  add('source', record.source);
  return terms;
}
