import { ZonegateError } from '../errors.js';
import { statement } from '../store/query.js';
import type { Store } from '../store/store.js';
import type { Decision } from './decision.js';
import { type Filter, facetFor, idSchema, rangeOf } from './filter.js';
import { Indexer } from './indexer.js';
import { type AuditRecord, isDecision, type Row, toRecord } from './record.js';
import { search } from './search.js';

export interface Paging {
  before?: string | undefined;
  limit: number;
}

const rowsAmong = statement((db, p: { ids: string[] }, { each }) =>
  db
    .selectFrom(each(p.ids, 'text').as('wanted'))
    .innerJoin('audit', 'audit.id', 'wanted.value')
    .select(['audit.id', 'record', 'body', 'hash']),
);

/** Reads the audit log. Where an `agent` is given, no other's records are found. */
export class AuditQueries {
  readonly index: Indexer;

  constructor(private readonly store: Store) {
    this.index = new Indexer(store);
  }

  /** A page of records, newest first. */
  async records(filter: Filter, { before, limit }: Paging): Promise<{ records: AuditRecord[]; next?: string }> {
    await this.index.catchUp(filter.agent);
    const range = rangeOf(filter, { below: before });
    const ids = await search(this.store, {
      facets: [facetFor(filter)],
      filter,
      range,
      order: 'desc',
      limit: limit + 1,
    });
    return { records: await this.byIds(ids.slice(0, limit)), next: ids.length > limit ? ids[limit - 1] : undefined };
  }

  async decisions(filter: Filter, paging: Paging): Promise<{ decisions: Decision[]; next?: string }> {
    const { records, next } = await this.records({ ...filter, type: ['decision'] }, paging);
    return { decisions: records.filter(isDecision), next };
  }

  async decision(id: string, agent?: string): Promise<Decision> {
    const [record] = idSchema.safeParse(id).success ? await this.byIds([id]) : [];
    if (record && isDecision(record) && (agent === undefined || agent === record.agent)) return record;
    throw new ZonegateError('not_found', `There is no decision ${id}`);
  }

  async byIds(ids: string[]): Promise<AuditRecord[]> {
    return (await this.rowsOf(ids)).flatMap((row) => toRecord(row) ?? []);
  }

  async rowsOf(ids: string[]): Promise<Pick<Row, 'record' | 'body' | 'hash'>[]> {
    const rows = new Map((await this.store.all(rowsAmong({ ids }))).map((row) => [row.id, row]));
    return ids.flatMap((id) => rows.get(id) ?? []);
  }
}
