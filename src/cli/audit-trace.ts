import { describeReach, describeRow, ERASED_LEFT_OUT } from '../console/ran-wording.js';
import { mainValuesOf } from '../console/wording.js';
import type { Decision } from '../schema/decision.js';
import type { Reach, Trace, TraceStep } from '../schema/trace.js';
import { gistOf } from './audit-list.js';
import { quote } from './describe.js';
import { withQuery } from './options.js';
import { inert, note, print, printJson, shortTime, tabulate } from './output.js';
import type { Sidecar } from './sidecar.js';

export interface TraceOptions {
  agent?: string;
  ran?: boolean;
  after?: string;
  limit: number;
  json?: boolean;
}

function describeStep(step: TraceStep): [what: string, ...lines: string[]] {
  switch (step.kind) {
    case 'sighting': {
      const { source, rows = [], excerpt, values, moreValues } = step;
      const named = values?.length ? [`names ${values.join(', ')}${moreValues ? ` and ${moreValues} more` : ''}`] : [];
      return ['seen', `in ${source}`, ...rows.map(describeRow), quote(excerpt), ...named];
    }
    case 'record': {
      const { type, zone, status, source, text } = step.record;
      return ['record', `${type} from ${source}, ${zone}, ${status}`, quote(text)];
    }
    case 'recall':
      return ['recall', `${step.records.join(', ')} by the ${step.role}`];
    case 'decision': {
      const call = step.entry as Decision;
      const others = mainValuesOf(call).slice(1);
      const also = others.length > 0 ? [`also ${others.join(', ')}`] : [];
      return [call.ran ? 'ran' : call.decision, `${call.tool} ${gistOf(call)}`, ...also];
    }
    default:
      return [step.entry.type, gistOf(step.entry)];
  }
}

function tableOf(steps: TraceStep[]): string {
  const rows = steps.flatMap((step) => {
    const [what, first = '', ...more] = describeStep(step);
    return [
      [step.id, shortTime(step.at), what, step.agent, step.session ?? '', first],
      ...more.map((line) => ['', '', '', '', '', line]),
    ];
  });
  return tabulate([['ID', 'TIME', 'WHAT', 'AGENT', 'SESSION', 'DETAIL'], ...rows]);
}

function answerOf(reach: Reach): string {
  const { ran, calls } = reach;
  if (calls.length === 0) return describeReach(reach);
  const steps = calls.map((entry): TraceStep => ({ ...entry, kind: 'decision', entry }));
  const rest = ran > calls.length ? [`These are the latest ${calls.length}. Add --ran for all.`] : [];
  return [describeReach(reach), tableOf(steps), ...rest].join('\n');
}

export async function printTrace(sidecar: Sidecar, subject: string, { json, ...page }: TraceOptions): Promise<void> {
  const { reach, steps, next, erased } = await sidecar.get<Trace>(withQuery('/v1/audit/trace', { subject, ...page }));
  if (json) printJson(steps);
  else if (steps.length === 0 && !page.ran) note(`Nothing is on record about ${inert(subject)}.`);
  else {
    const answer = reach && (page.ran ? describeReach(reach) : answerOf(reach));
    print([answer, steps.length > 0 && tableOf(steps)].filter(Boolean).join('\n\n'));
  }
  if (erased) note(ERASED_LEFT_OUT);
  if (next) note(`There is more: add --after ${next}`);
}
