import type { AuditRecord } from '../schema/audit.js';
import { selectByIds } from '../store/statements.js';
import type { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';

export type AuditRow = Tables['audit'];

/** Gives nothing for a damaged row, which must not hide the others. Verification reports it. */
export function toRecord({ record, body, hash }: Pick<AuditRow, 'record' | 'body' | 'hash'>): AuditRecord | undefined {
  try {
    return Object.assign(JSON.parse(record), { args: body === null ? undefined : JSON.parse(body), hash });
  } catch {
    return undefined;
  }
}

const rowsAmong = selectByIds('audit');

/** In the order of `ids`. */
export async function auditRowsOf(store: Store, ids: string[]): Promise<AuditRow[]> {
  const rows = new Map((await store.all(rowsAmong({ ids }))).map((row) => [row.id, row]));
  return ids.flatMap((id) => rows.get(id) ?? []);
}
