import { type Command, InvalidArgumentError } from 'commander';
import { toIso } from '../util/time.js';
import { duration } from './options.js';

export interface Filters {
  denied?: boolean;
  ran?: boolean;
  decision?: string;
  reason?: string;
  type?: string;
  since?: string;
  until?: string;
  agent?: string;
  session?: string;
  tool?: string;
  value?: string;
}

/** `7d` for that long ago, or an ISO date or time. One without an offset is in UTC, as all output is. */
function moment(text: string): string {
  if (/^[\d.]+ ?[a-z]$/i.test(text.trim())) return toIso(Math.max(0, Date.now() - duration(text)));
  const [, day, time = '00:00', offset = 'Z'] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d[\d:.]*)(Z|[+-]\d\d:\d\d)?)?$/.exec(text.trim().toUpperCase()) ?? [];
  const parsed = Date.parse(`${day}T${time}${offset}`);
  // `Date` takes 30 February for a day in March.
  if (day && !Number.isNaN(parsed) && toIso(Date.parse(day)).startsWith(day)) return toIso(parsed);
  throw new InvalidArgumentError(
    'Give an age such as 7d, a date such as 2030-01-04, or a time such as 2030-01-04T19:00.',
  );
}

function listed(text: string, earlier?: string): string {
  return [earlier, text.replace(/\s/g, '')].filter(Boolean).join(',');
}

export function withFilters(command: Command): Command {
  return command
    .option('--ran', "only calls that ran: allowed, in observe mode, or after a yes at the host's prompt")
    .option('--no-ran', 'only calls that did not run')
    .option('--denied', 'only calls that were refused: deny or ask')
    .option('--decision <outcomes>', 'only allow, ask or deny', (text, earlier?: string) =>
      listed(text.toLowerCase(), earlier),
    )
    .option('--reason <codes>', 'only these reasons, such as untrusted_origin', listed)
    .option('--since <time>', 'from this date, time or age (7d) on', moment)
    .option('--until <time>', 'before this date, time or age', moment)
    .option('--agent <name>', 'only this agent')
    .option('--session <name>', 'only this session')
    .option('--tool <name>', 'only this tool')
    .option('--value <target>', 'only calls to this address, domain, URL, folder, file, channel or id')
    .option('--type <types>', 'only these kinds of record, such as grant,approval', listed);
}

/** The filters as the API takes them. */
export function queryOf({ denied, ran, decision, reason, type, since, until, agent, session, tool, value }: Filters) {
  return {
    decision: decision ?? (denied ? 'deny,ask' : undefined),
    ran,
    reason,
    type,
    since,
    until,
    agent,
    session,
    tool,
    value,
  };
}
