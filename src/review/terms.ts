import { NOTE_SOURCE } from '../memory/exposure.js';
import { type AuditRecord, isDecision } from '../schema/audit.js';
import type { GrantInfo } from '../schema/grant.js';
import { storable } from '../store/storable.js';
import { sha256 } from '../util/digest.js';
import { isObject } from '../util/json.js';
/** What a record can have several of, and be found by. */
export const TERM_KINDS = ['reason', 'value', 'source'] as const;
export type TermKind = (typeof TERM_KINDS)[number];

const LONGEST_TERM = 200;

/** One spelling for the ways in which people type a value. */
export function foldValue(value: string): string {
  return value.toLowerCase().replace(/^(?:#|https?:\/\/)(?=.)|(?<=.)\/$/g, '');
}

/** A text as the index has it. PostgreSQL takes no long key. */
export function toTerm(kind: TermKind, text: string): string {
  const term = storable(kind === 'value' ? foldValue(text) : text);
  return term.length <= LONGEST_TERM ? term : `${term.slice(0, LONGEST_TERM).toWellFormed()}… ${sha256(term)}`;
}

export function termsOf(record: AuditRecord): Record<TermKind, Set<string>> {
  const terms = { reason: new Set<string>(), value: new Set<string>(), source: new Set<string>() };
  const add = (kind: TermKind, text: unknown): unknown =>
    typeof text === 'string' && terms[kind].add(toTerm(kind, text));
  // A damaged record may lack any of its fields.
  const listed = <Item>(items: Item[] | undefined): Item[] => (Array.isArray(items) ? items.filter(isObject) : []);

  if (isDecision(record)) {
    for (const { code } of [...listed(record.reasons), ...listed(record.observed)]) add('reason', code);
    for (const { value, source } of listed(record.targets)) {
      add('value', value);
      add('source', source?.id);
      add('source', source?.name);
    }
  }
  if (record.type === 'grant') for (const { match } of listed((record.grant as GrantInfo)?.allow)) add('value', match);
  if (typeof record.record === 'string') add('source', NOTE_SOURCE + record.record);
  add('source', record.source);
  return terms;
}
