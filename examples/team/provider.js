import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { exportJWK, generateKeyPair } from 'jose';
import Provider from 'oidc-provider';

const HOUR = 3600;

/**
 * A real OpenID Connect provider on loopback, in the place of a company's. It asks for no password.
 *
 * @param people The claims of each person, by their id.
 * @param client The registration of its one client.
 */
export async function startProvider(people, client, settings = {}) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const { privateKey } = await generateKeyPair('RS256', { extractable: true });

  const provider = new Provider(issuer, {
    clients: [client],
    jwks: { keys: [await exportJWK(privateKey)] },
    cookies: { keys: [randomUUID()] },
    claims: { email: ['email', 'email_verified'], profile: ['name'], groups: ['groups'] },
    ttl: { AccessToken: HOUR, Grant: HOUR, IdToken: HOUR, Interaction: HOUR, RefreshToken: HOUR, Session: HOUR },
    features: { devInteractions: { enabled: false } },
    findAccount: (_, sub) => people[sub] && { accountId: sub, claims: () => ({ sub, ...people[sub] }) },
    renderError: (context, error) => Object.assign(context, { body: error }),
    ...settings,
  });

  async function askWhoItIs(request, response) {
    const { params } = await provider.interactionDetails(request, response);
    const accountId = new URL(request.url, issuer).searchParams.get('as');
    if (accountId === null) {
      const links = Object.keys(people).map((id) => `<p><a href="?as=${id}">Sign in as ${id}</a>`);
      return response.writeHead(200, { 'content-type': 'text/html' }).end(`<h1>Acme</h1>${links.join('')}`);
    }
    if (!Object.hasOwn(people, accountId)) {
      return provider.interactionFinished(request, response, { error: 'access_denied' });
    }
    const grant = new provider.Grant({ accountId, clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    const consent = { grantId: await grant.save() };
    return provider.interactionFinished(request, response, { login: { accountId }, consent });
  }

  const protocol = provider.callback();
  server.on('request', (request, response) => {
    if (!request.url.startsWith('/interaction/')) protocol(request, response);
    else askWhoItIs(request, response).catch((error) => response.writeHead(400).end(error.message));
  });
  return { issuer, stop: () => server.close().closeAllConnections() };
}
