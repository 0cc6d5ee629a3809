import { ranDespite } from '../console/ran-wording.js';
import { codesOf, describeChange, mainValuesOf, plural, withShortHost } from '../console/wording.js';
import type { AuditRecord, Summary } from '../schema/audit.js';
import type { Decision } from '../schema/decision.js';
import { shortenText } from '../targets/redact/shorten.js';
import { type Filters, queryOf } from './audit-filters.js';
import { withQuery } from './options.js';
import { note, print, printJson, printList, shortTime, tabulate } from './output.js';
import type { Sidecar } from './sidecar.js';

export interface ListOptions extends Filters {
  all?: boolean;
  before?: string;
  limit?: number;
  json?: boolean;
}

const TOOLS_SHOWN = 20;

export function gistOf(record: AuditRecord): string {
  if (record.type !== 'decision') return shortenText(describeChange(record), 120);
  const decision = record as Decision;
  const [first = '', ...others] = mainValuesOf(decision);
  const source = decision.reasons.find((reason) => reason.source)?.source;
  const despite = ranDespite(decision);
  return [
    codesOf(decision).join(','),
    shortenText(withShortHost(first), 80),
    source && `from ${shortenText(source.name, 40)}`,
    others.length > 0 && `(${others.length + 1} targets)`,
    decision.subject && `(subject ${shortenText(decision.subject, 40)})`,
    despite && `(ran ${despite})`,
  ]
    .filter(Boolean)
    .join(' ');
}

export const RECORD_COLUMNS: Record<string, (record: AuditRecord) => string> = {
  ID: ({ id }) => id,
  TIME: ({ at }) => shortTime(at),
  WHAT: ({ type, decision }) => String(type === 'decision' ? decision : type),
  RAN: ({ type, ran, ranLater }) => (type !== 'decision' ? '' : ran ? 'yes' : ranLater ? 'later' : 'no'),
  AGENT: ({ agent }) => agent,
  SESSION: ({ session }) => String(session ?? ''),
  TOOL: ({ tool }) => String(tool ?? ''),
  DETAIL: gistOf,
};

export function recordQueryOf({ all, ...filters }: ListOptions): ReturnType<typeof queryOf> {
  return queryOf({ type: all ? undefined : 'decision', ...filters });
}

export async function printRecords(sidecar: Sidecar, options: ListOptions): Promise<void> {
  const { before, limit, json } = options;
  const path = withQuery('/v1/audit', { ...recordQueryOf(options), before, limit });
  const { records, next } = await sidecar.get<{ records: AuditRecord[]; next?: string }>(path);
  printList(records, json, 'Nothing in the log matches.', RECORD_COLUMNS);
  if (next) note(`There are more: add --before ${next}`);
}

export async function printSummary(sidecar: Sidecar, options: ListOptions): Promise<void> {
  const summary = await sidecar.get<Summary>(withQuery('/v1/audit/summary', queryOf(options)));
  if (options.json) return printJson(summary);
  const { allow, ask, deny, ran, despite, reasons, tools } = summary;
  const toolRows = tools
    .slice(0, TOOLS_SHOWN)
    .map((sum) => [sum.tool, sum.allow, sum.ask, sum.deny, sum.ran].map(String));
  const blocks = [
    `${plural(allow + ask + deny, 'decision')}: ${allow} allow, ${ask} ask, ${deny} deny\n${plural(ran, 'call')} ran, ${despite} of them despite a refusal`,
    reasons.length > 0 && tabulate([['REASON', 'CALLS'], ...reasons.map(({ code, count }) => [code, String(count)])]),
    tools.length > 0 && tabulate([['TOOL', 'ALLOW', 'ASK', 'DENY', 'RAN'], ...toolRows]),
  ];
  print(blocks.filter(Boolean).join('\n\n'));
  if (tools.length > TOOLS_SHOWN) note(`--json has all ${tools.length} tools.`);
}
