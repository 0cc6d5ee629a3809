import type { Command } from 'commander';
import { describeAgentsOf } from '../../console/wording.js';
import { refuseQuotedName } from '../../grants/rules.js';
import { GRANT_TYPE, type GrantInfo } from '../../schema/grant.js';
import { DEFAULT_AGENT } from '../../schema/name.js';
import { isGroup } from '../../util/agents.js';
import { ZonegateError } from '../../util/errors.js';
import { readText } from '../../util/text-file.js';
import { describeRule, describeTerms } from '../describe.js';
import { addTermOptions, type Drafted, grantsFrom, type TermOptions } from '../grant-terms.js';
import { duration, expiryIn, jsonOption, withQuery } from '../options.js';
import { note, print, printJson, printList, shortTime } from '../output.js';
import { withSidecar } from '../sidecar.js';
import { openSigner } from '../signer.js';
import { addSuggest } from './grant-suggest.js';

interface GrantOptions extends TermOptions {
  for: number;
  agent: string;
  print?: boolean;
  json?: boolean;
}

const EXAMPLES = `
Examples:
  zonegate grant --tool send_email --email '*@acme.example' --for 8h
  zonegate grant --tool send_email --email '*' --param to --from correspondent --for 1d
  zonegate grant --pack gmail --pack slack --for 30d
  zonegate grant --workspace . --for 8h
  zonegate grant --workspace ~/notes --read-only --for 30d
  zonegate grant --file grant.yaml --for 30d`;

export function register(program: Command): void {
  const grant = program.command('grant').description('sign, list and revoke grants').enablePositionalOptions();
  addTermOptions(grant)
    .option('--for <duration>', 'how long it lasts, as in 8h or 30d (default: 1h)', duration)
    .option('--agent <name>', 'the agent, or a group such as "ann/*"', DEFAULT_AGENT)
    .option('--print', 'print the signed JWT, and do not submit it')
    .addOption(jsonOption())
    .addHelpText('after', EXAMPLES)
    .action(sign);
  grant
    .command('list')
    .description('list live grants')
    .option('--all', 'also those that are spent, expired or revoked')
    .option('--agent <name>', 'only those of this agent')
    .addOption(jsonOption())
    .action(list);
  addSuggest(grant);
  grant
    .command('renew <id>')
    .description('sign the terms of a grant again')
    .option('--for <duration>', 'how long it lasts (default: as long as before)', duration)
    .addOption(jsonOption())
    .action(renew);
  grant
    .command('revoke <id>')
    .description('revoke a grant at once, and for good')
    .action(async (id: string) => {
      await withSidecar((sidecar) => sidecar.delete('/v1/grants', id));
      note(`Revoked grant ${id}`);
    });
  grant
    .command('submit <file>')
    .description('submit a JWT that was signed elsewhere')
    .addOption(jsonOption())
    .action(async (file: string, { json }: { json?: boolean }) => {
      report(await withSidecar((sidecar) => sidecar.post('/v1/grants', { grant: readText(file) })), json);
    });
}

async function sign({ for: lifetime = duration('1h'), agent, json, ...options }: GrantOptions): Promise<void> {
  refuseQuotedName(agent);
  await signAll(grantsFrom(options), agent, lifetime, { json, print: options.print });
}

async function renew(id: string, options: { for?: number; json?: boolean }): Promise<void> {
  const { grants } = await withSidecar((sidecar) => sidecar.get<{ grants: GrantInfo[] }>('/v1/grants?all=true'));
  const grant = grants.find((each) => each.id === id);
  if (!grant || grant.approves || grant.names)
    throw new ZonegateError('not_found', `There is no standing grant ${id}. See: zonegate grant list --all`);
  if (grant.status === 'revoked') throw new ZonegateError('conflict', `The grant ${id} was revoked, so sign a new one`);
  if (isGroup(grant.agent) && !grant.group) {
    throw new ZonegateError(
      'conflict',
      `The grant ${id} is for one agent, whose name would now mean a group. Sign a new one`,
    );
  }
  const { agent, tools, allow, session, uses, unattended, issuedAt, expiresAt } = grant;
  const lifetime = options.for ?? Date.parse(expiresAt) - Date.parse(issuedAt);
  await signAll([{ terms: { tools, allow, session, uses, unattended } }], agent, lifetime, options);
}

async function signAll(
  grants: Drafted[],
  agent: string,
  lifetime: number,
  options: { json?: boolean | undefined; print?: boolean | undefined },
): Promise<void> {
  const whom = isGroup(agent) ? `every agent in the group "${agent}"` : `the agent "${agent}"`;
  for (const { terms, summary } of grants) note(`Grant for ${whom}:\n${summary ?? describeTerms(terms)}`);
  await withSidecar(async (sidecar) => {
    const signer = await openSigner(sidecar);
    for (const { terms } of grants) {
      const grant = await signer.sign(GRANT_TYPE, { ...terms, sub: agent, exp: expiryIn(lifetime) });
      if (options.print) print(grant);
      else report(await sidecar.post('/v1/grants', { grant }), options.json);
    }
  });
}

function report(grant: GrantInfo, json: boolean | undefined): void {
  note(`The grant is ${grant.status}, and ends at ${shortTime(grant.expiresAt)}.`);
  if (json) printJson(grant);
  else print(grant.id);
}

async function list({ json, ...filter }: { all?: boolean; agent?: string; json?: boolean }): Promise<void> {
  const { grants } = await withSidecar((sidecar) =>
    sidecar.get<{ grants: GrantInfo[] }>(withQuery('/v1/grants', filter)),
  );
  const some = (items: string[], separator = ', '): string =>
    [...items.slice(0, 3), ...(items.length > 3 ? [`${items.length - 3} more`] : [])].join(separator);
  printList(grants, json, 'No grants. See: zonegate grant --help', {
    ID: ({ id }) => id,
    AGENT: (grant) => describeAgentsOf(grant) + (grant.session ? ` in ${grant.session}` : ''),
    STATUS: ({ status, uses, spent, unattended }) =>
      [status, uses && `${spent}/${uses} used`, unattended && 'unattended'].filter(Boolean).join(', '),
    ENDS: ({ expiresAt }) => shortTime(expiresAt),
    TOOLS: ({ tools }) => some(tools),
    ALLOWS: ({ allow, approves }) =>
      approves ? `the call of ${approves.decision}` : some(allow.map(describeRule), '; '),
  });
}
