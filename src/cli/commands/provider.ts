import type { Command } from 'commander';
import { requestJson } from '../../client/transport.js';
import { PROVIDER_TYPE, type ProviderInfo, providerTermsSchema } from '../../schema/provider.js';
import { parseOrThrow } from '../../util/errors.js';
import { MINUTE } from '../../util/time.js';
import { expiryIn, jsonOption, listOf, repeated } from '../options.js';
import { note, print, printJson, tabulate } from '../output.js';
import { withSidecar } from '../sidecar.js';
import { openSigner } from '../signer.js';

interface SetOptions {
  issuer: string;
  clientId: string;
  url: string;
  agent: string[];
  scope?: string[];
}

export function register(program: Command): void {
  const provider = program.command('provider').description('let people sign in to the console with OpenID Connect');
  provider
    .command('set')
    .description("name the provider, on your key's signature. Sidecars read $ZONEGATE_OIDC_CLIENT_SECRET")
    .requiredOption('--issuer <url>', "the provider's issuer")
    .requiredOption('--client-id <id>', "Zonegate's client there")
    .requiredOption('--url <origin>', "the sidecar's address as browsers see it")
    .requiredOption('--agent <template>', 'the agents of a person, as in "people/{email}/*" (repeatable)', repeated)
    .option('--scope <name>', 'a scope to ask for beside openid (repeatable; default: email, profile)', repeated)
    .action(set);
  provider.command('show').description('show the provider').addOption(jsonOption()).action(show);
  provider
    .command('remove')
    .description('sign everyone out, and let nobody sign in')
    .action(async () => {
      await withSidecar((sidecar) => requestJson(sidecar.endpoint, 'DELETE', '/v1/provider'));
      note('Removed. What people have signed stays in force until you revoke it, or their keys.');
    });
}

async function set({ agent, scope, ...rest }: SetOptions): Promise<void> {
  const terms = parseOrThrow(providerTermsSchema, { ...rest, agents: agent, scopes: listOf(scope) }, 'invalid_request');
  note(`Whoever signs in at ${terms.issuer} will see and approve the calls of ${terms.agents.join(', ')}.`);
  const provider = await withSidecar(async (sidecar) => {
    const signed = await (await openSigner(sidecar)).sign(PROVIDER_TYPE, { ...terms, exp: expiryIn(5 * MINUTE) });
    return sidecar.post<ProviderInfo>('/v1/provider', { provider: signed });
  });
  print(describe(provider));
}

async function show({ json }: { json?: boolean }): Promise<void> {
  const { provider } = await withSidecar((sidecar) => sidecar.get<{ provider?: ProviderInfo }>('/v1/provider'));
  if (json) printJson(provider ?? null);
  else if (provider) print(describe(provider));
  else note('There is no provider. See: zonegate provider set --help');
}

function describe({ issuer, clientId, url, scopes, agents }: ProviderInfo): string {
  return tabulate([
    ['issuer', issuer],
    ['client', clientId],
    ['redirect URI', `${url}/console`],
    ['scopes', scopes.join(', ')],
    ...agents.map((template) => ['agents', template]),
  ]);
}
