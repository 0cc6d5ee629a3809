import { sha256 } from '../digest.js';
import type { GrantInfo } from '../grants/claims.js';
import { NOTE_SOURCE } from '../memory/exposure.js';
import { storable } from '../store/storable.js';
import { type AuditRecord, isDecision } from './record.js';

/** What a record is filed under. With no part at all, it is the facet of every record. */
export interface FacetParts {
  session?: string | undefined;
  /** As `foldValue` gives it. */
  value?: string | undefined;
  /** The id or name of an event. */
  source?: string | undefined;
}

/** The parts of a record that have few different values. */
export interface Shape {
  agent: string;
  type: string;
  tool: string;
  decision: string;
  reasons: string[];
}

/** A 52-bit integer, which is a quarter the size of the text in a key. */
export function digestOf(text: string): number {
  return Number.parseInt(sha256(text).slice(0, 13), 16);
}

function facetName({ session = '', value = '', source = '' }: FacetParts): string {
  return `${session}\n${source}\n${value}`;
}

export function facetOf(parts: FacetParts): number {
  return digestOf(facetName(parts));
}

/** One spelling for the ways in which people type a value. */
export function foldValue(value: string): string {
  return value.toLowerCase().replace(/^(?:#|https?:\/\/)(?=.)|(?<=.)\/$/g, '');
}

export function valuesOf(record: AuditRecord): string[] {
  if (isDecision(record)) return record.targets.map(({ value }) => foldValue(value));
  return record.type === 'grant' ? (record.grant as GrantInfo).allow.map(({ match }) => foldValue(match)) : [];
}

/** Each mix of session and value has a facet of its own, so that no filter has to intersect two long lists. */
export function facetNamesOf(record: AuditRecord): Set<string> {
  const names = new Set<string>();
  const sessions = typeof record.session === 'string' ? [undefined, record.session] : [undefined];
  for (const value of [undefined, ...valuesOf(record)]) {
    for (const session of sessions) names.add(facetName({ session, value }));
  }
  for (const { source } of isDecision(record) ? record.targets : []) {
    if (source) names.add(facetName({ source: source.id })).add(facetName({ source: source.name }));
  }
  if (typeof record.source === 'string') names.add(facetName({ source: record.source }));
  if (typeof record.record === 'string') names.add(facetName({ source: NOTE_SOURCE + record.record }));
  return names;
}

export function shapeOf(record: AuditRecord): Shape {
  const { agent, type } = record;
  const tool = typeof record.tool === 'string' ? record.tool : '';
  if (!isDecision(record)) return { agent, type, tool, decision: '', reasons: [] };
  const reasons = new Set(record.reasons.map(({ code }) => storable(code)));
  return { agent, type, tool, decision: record.decision, reasons: [...reasons].sort() };
}
