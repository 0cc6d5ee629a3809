import { type AuditRow, toRecord } from '../../log/read.js';
import { type AuditRecord, isDecision } from '../../schema/audit.js';
import type { Reason } from '../../schema/decision.js';
import { validTraceparent } from '../../util/traceparent.js';
import { VERSION } from '../../util/version.js';
import { lineOf } from '../export.js';

// OTLP's JSON: 64-bit numbers are strings, ids are hexadecimal, and enums are numbers.

const INFO = { severityNumber: 9, severityText: 'INFO' };
const WARN = { severityNumber: 13, severityText: 'WARN' };

/** An `ExportLogsServiceRequest`. */
export function logsRequestOf(rows: AuditRow[]): object {
  const resource = { attributes: attributesOf({ 'service.name': 'zonegate', 'service.version': VERSION }) };
  const scope = { name: 'zonegate.audit', version: VERSION };
  return { resourceLogs: [{ resource, scopeLogs: [{ scope, logRecords: rows.map(logRecordOf) }] }] };
}

function logRecordOf(whole: AuditRow): object {
  // The arguments stay in the store, where retention reaches them.
  const row = { ...whole, body: null };
  const record = toRecord(row);
  const decision = record && isDecision(record) ? record : undefined;
  const [, traceId, spanId, flags] = validTraceparent(decision?.traceparent)?.split('-') ?? [];
  const time = String(BigInt(row.at) * 1_000_000n);
  return {
    timeUnixNano: time,
    observedTimeUnixNano: time,
    ...(decision && decision.decision !== 'allow' ? WARN : INFO),
    eventName: `zonegate.${row.type}`,
    body: { stringValue: lineOf(row).trimEnd() },
    attributes: attributesOf({
      'log.record.uid': row.id,
      'zonegate.type': row.type,
      'zonegate.seq': row.seq,
      'gen_ai.agent.name': row.agent || undefined,
      ...(record && searchFieldsOf(record)),
    }),
    ...(flags && { traceId, spanId, flags: Number.parseInt(flags, 16) }),
  };
}

function searchFieldsOf(record: AuditRecord): Record<string, unknown> {
  const common = { 'gen_ai.conversation.id': record.session, 'gen_ai.tool.name': record.tool };
  if (!isDecision(record)) return common;
  // A damaged record may lack any of its fields.
  const codesOf = (reasons: Reason[] | undefined): unknown =>
    Array.isArray(reasons) && reasons.length > 0 ? [...new Set(reasons.map((reason) => reason?.code))] : undefined;
  return {
    ...common,
    'gen_ai.tool.call.id': record.call,
    'zonegate.decision': record.decision,
    'zonegate.enforced': record.enforced,
    'zonegate.reasons': codesOf(record.reasons),
    'zonegate.observed': codesOf(record.observed),
    'zonegate.policy': record.policy,
  };
}

function attributesOf(fields: Record<string, unknown>): object[] {
  return Object.entries(fields).flatMap(([key, value]) =>
    value === undefined ? [] : { key, value: anyValueOf(value) },
  );
}

function anyValueOf(value: unknown): object {
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValueOf) } };
  if (typeof value === 'boolean') return { boolValue: value };
  return Number.isInteger(value) ? { intValue: String(value) } : { stringValue: String(value).toWellFormed() };
}
