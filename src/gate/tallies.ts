import type { PolicyInput } from '../schema/policy-input.js';
import { type Query, statement } from '../store/query.js';
import type { Tables } from '../store/tables.js';
import { DAY, HOUR, MINUTE } from '../util/time.js';

interface Windows {
  agent: string;
  tool: string;
  minuteAgo: number;
  hourAgo: number;
  dayAgo: number;
}

const latest = statement((db, p: Windows) => {
  const ofTool = db.selectFrom('tallies').where('agent', '=', p.agent).where('tool', '=', p.tool);
  const totalAt = (time: number) => ofTool.select('before').where('at', '>', time).orderBy('at').limit(1);
  return ofTool
    .select([
      'at',
      'total',
      totalAt(p.minuteAgo).as('minute'),
      totalAt(p.hourAgo).as('hour'),
      totalAt(p.dayAgo).as('day'),
    ])
    .orderBy('at', 'desc')
    .limit(1);
});

const save = statement((db, { agent, tool, at, before, total }: Tables['tallies']) =>
  db
    .insertInto('tallies')
    .values({ agent, tool, at, before, total })
    .onConflict((taken) =>
      taken.columns(['agent', 'tool', 'at']).doUpdateSet(({ ref }) => ({ total: ref('excluded.total') })),
    ),
);

const removeAfter = statement((db, p: { agent: string; tool: string; now: number }) =>
  db.deleteFrom('tallies').where('agent', '=', p.agent).where('tool', '=', p.tool).where('at', '>', p.now),
);

export type TallyRow = NonNullable<ReturnType<typeof latest>['row']>;

const UNUSED: TallyRow = { at: 0, total: 0, minute: null, hour: null, day: null };

/** One tool's allowed calls. A window's count is a difference of two running totals, however many calls it holds. */
export class Tally {
  added = 0;

  constructor(private readonly row: TallyRow = UNUSED) {}

  static query(agent: string, tool: string, now: number): Query<TallyRow> {
    return latest({ agent, tool, minuteAgo: now - MINUTE, hourAgo: now - HOUR, dayAgo: now - DAY });
  }

  /** @param countedAt When this same call was counted, if it is being checked again. */
  counts(now: number, countedAt = -Infinity): PolicyInput['counts'] {
    const { total, minute, hour, day } = this.row;
    const within = (span: number, before: number | null): number =>
      Math.max(0, total - (before ?? total) + this.added - (countedAt > now - span ? 1 : 0));
    return { minute: within(MINUTE, minute), hour: within(HOUR, hour), day: within(DAY, day) };
  }

  writes(agent: string, tool: string, now: number): Query[] {
    const { at, total, minute } = this.row;
    // Calls that a wrong clock dated ahead would count as recent until that time came.
    const isAhead = at > now + MINUTE;
    if (this.added === 0 && !isAhead) return [];
    const before = isAhead ? (minute ?? total) : total;
    const saved = save({ agent, tool, at: isAhead ? now : Math.max(now, at), before, total: total + this.added });
    return isAhead ? [removeAfter({ agent, tool, now }), saved] : [saved];
  }
}
