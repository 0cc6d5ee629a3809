import { type Command, Option } from 'commander';
import { RequestError } from '../../client/transport.js';
import { describePerson } from '../../console/wording.js';
import type { Caller } from '../../schema/token.js';
import { isGroup } from '../../util/agents.js';
import { toIso } from '../../util/time.js';
import { duration, jsonOption, repeated } from '../options.js';
import { inert, note, print, printJson, printList, shortTime } from '../output.js';
import { type Sidecar, withSidecar } from '../sidecar.js';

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
    .action((id: string) => withSidecar((sidecar) => revoke(sidecar, id)));
  token
    .command('keep <ids...>')
    .description('say that tokens from 0.1.0 are yours, so that they outlive those that could have made them')
    .action((ids: string[]) => withSidecar((sidecar) => keep(sidecar, ids)));
}

/** Gives nothing if the command's own token may not list them. */
export function tokensAt(sidecar: Sidecar): Promise<Caller[] | undefined> {
  return sidecar.get<{ tokens: Caller[] }>('/v1/tokens').then(
    ({ tokens }) => tokens,
    (error) => {
      if (error instanceof RequestError && ['forbidden', 'unauthenticated'].includes(error.code)) return undefined;
      throw error;
    },
  );
}

function describeToken({ id, scope, name }: Caller): string {
  return `${scope} token ${id}${name ? ` (${inert(name)})` : ''}`;
}

async function revoke(sidecar: Sidecar, id: string): Promise<void> {
  const live = new Set((await tokensAt(sidecar))?.flatMap((token) => (token.revokedAt ? [] : token.id)));
  await sidecar.delete('/v1/tokens', id);
  note(`Revoked token ${id}`);
  const tokens = await tokensAt(sidecar);
  if (!tokens)
    note("That ended this command's own token. To see what else it ended, run beside the sidecar: zonegate token list");
  for (const token of tokens ?? [])
    if (token.revokedAt && token.id !== id && live.has(token.id)) note(`With it ended the ${describeToken(token)}`);
}

async function keep(sidecar: Sidecar, ids: string[]): Promise<void> {
  for (const id of ids) {
    await sidecar.post(`/v1/tokens/${encodeURIComponent(id)}/keep`, {});
    note(`Kept token ${id}`);
  }
  for (const doubt of doubtsAbout((await tokensAt(sidecar)) ?? [])) note(doubt);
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
    ENDS: ({ revokedAt, held, expiresAt }) => (revokedAt ? 'revoked' : shortTime(held?.from ?? expiresAt) || 'never'),
  });
  if (!json) for (const doubt of doubtsAbout(tokens)) note(doubt);
}

export function doubtsAbout(tokens: Caller[]): string[] {
  return tokens.flatMap(({ held, ...token }) =>
    held && !token.revokedAt && !(Date.parse(token.expiresAt ?? '') <= Date.now())
      ? `The ${describeToken(token)} is refused from ${shortTime(held.from)}, the end of ${held.with}, which could have made it. If it is yours, run: zonegate token keep ${token.id}. If not, revoke it`
      : [],
  );
}
