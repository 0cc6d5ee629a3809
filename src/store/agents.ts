import { type RawBuilder, sql } from 'kysely';
import type { Agents } from '../util/agents.js';

/** Text compares by bytes in both databases, so this sorts after whatever follows a prefix. */
const LAST_CHARACTER = '\u{10FFFF}';

/** The condition that a row belongs to one of `agents`. */
export function ofAgents(agents: Agents, column = 'agent'): RawBuilder<boolean> {
  if (agents.isAll) return sql`true`;
  const agent = sql.ref(column);
  const tests = [
    ...agents.names.map((name) => sql`${agent} = ${name}`),
    ...agents.prefixes.map((prefix) => sql`(${agent} >= ${prefix} and ${agent} < ${prefix + LAST_CHARACTER})`),
  ];
  return tests.length === 0 ? sql`false` : sql`(${sql.join(tests, sql` or `)})`;
}
