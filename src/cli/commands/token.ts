import { type Command, Option } from 'commander';
import { describePerson } from '../../console/wording.js';
import type { Caller } from '../../schema/token.js';
import { isGroup } from '../../util/agents.js';
import { toIso } from '../../util/time.js';
import { duration, jsonOption, repeated } from '../options.js';
import { note, print, printJson, printList, shortTime } from '../output.js';
import { withSidecar } from '../sidecar.js';

interface CreateOptions extends Partial<Pick<Caller, 'scope' | 'role' | 'session' | 'name'>> {
  agent?: string[];
  for?: number;
  json?: boolean;
}

export function register(program: Command): void {
  const token = program.command('token').description('create, list and revoke bearer tokens');
  token
    .command('create')
    .description('print a new token, which is shown this once')
    .addOption(
      new Option('--scope <scope>', 'what it may do (default: host, or role with --role)').choices([
        'host',
        'role',
        'auditor',
        'approver',
        'admin',
      ]),
    )
    .option(
      '--agent <name>',
      'its agent (default: "default", but every agent for an auditor). An auditor or approver can have several, and groups such as "ann/*"',
      repeated,
    )
    .option('--role <role>', 'bind it to one role; needs --session')
    .option('--session <name>', 'bind it to one session; needs --role')
    .option('--subject <name>', 'bind that session to a subject')
    .option('--name <text>', 'a label for the list')
    .option('--for <duration>', 'let it expire, as in 30d', duration)
    .addOption(jsonOption())
    .action(create);
  token.command('list').description('list tokens').addOption(jsonOption()).action(list);
  token
    .command('revoke <id>')
    .description('revoke a token at once, and the tokens that it made')
    .action(async (id: string) => {
      await withSidecar((sidecar) => sidecar.delete('/v1/tokens', id));
      note(`Revoked token ${id}`);
    });
}

async function create({ for: lifetime, json, agent, ...fields }: CreateOptions): Promise<void> {
  const isSeveral = agent && (agent.length > 1 || agent.some(isGroup));
  const request = {
    scope: fields.role ? 'role' : 'host',
    ...fields,
    ...(isSeveral ? { agents: agent } : { agent: agent?.[0] }),
    expiresAt: lifetime && toIso(Date.now() + lifetime),
  };
  const created = await withSidecar((sidecar) => sidecar.post<{ token: string }>('/v1/tokens', request));
  if (json) printJson(created);
  else print(created.token);
}

async function list({ json }: { json?: boolean }): Promise<void> {
  const { tokens } = await withSidecar((sidecar) => sidecar.get<{ tokens: Caller[] }>('/v1/tokens'));
  printList(tokens, json, 'No tokens. Make one with: zonegate token create --scope host', {
    ID: ({ id }) => id,
    SCOPE: ({ scope, role, session }) => (role ? `${role} in ${session}` : scope),
    AGENT: ({ agent, agents = [] }) => agent ?? (agents.includes('*') ? '(all)' : agents.join(', ')),
    NAME: ({ name = '', person }) => (person ? describePerson(person) : name),
    ENDS: ({ revokedAt, expiresAt }) => (revokedAt ? 'revoked' : shortTime(expiresAt) || 'never'),
  });
}
