import * as client from 'openid-client';
import type { ProviderTerms } from '../../schema/provider.js';
import { messageOf, ZonegateError } from '../../util/errors.js';
import { believed, type Claims } from './claims.js';

/** What ties a provider's answer to the request that one browser tab made. */
export interface Checks {
  pkceCodeVerifier: string;
  expectedState: string;
  expectedNonce: string;
}

const TIMEOUT_SECONDS = 10;

/** Zonegate as a client of one provider: the code flow, with PKCE, state and nonce. */
export class OpenIdClient {
  private constructor(
    private readonly config: client.Configuration,
    private readonly terms: ProviderTerms,
  ) {}

  /** @param secret Without one, it is a public client. */
  static async discover(terms: ProviderTerms, secret: string | undefined): Promise<OpenIdClient> {
    const issuer = new URL(terms.issuer);
    const execute = [
      client.enableNonRepudiationChecks,
      // The terms allow plain HTTP only on loopback.
      ...(issuer.protocol === 'http:' ? [client.allowInsecureRequests] : []),
    ];
    const config = await client
      .discovery(issuer, terms.clientId, undefined, authenticationBy(secret), { execute, timeout: TIMEOUT_SECONDS })
      .catch((error: unknown) => {
        throw new ZonegateError('unavailable', `Cannot discover the provider ${terms.issuer}: ${reasonOf(error)}`);
      });
    return new OpenIdClient(config, terms);
  }

  /** Where to send the browser, and what to hold its return against. */
  async request(): Promise<{ url: string; checks: Checks }> {
    const checks = {
      pkceCodeVerifier: client.randomPKCECodeVerifier(),
      expectedState: client.randomState(),
      expectedNonce: client.randomNonce(),
    };
    const { href } = client.buildAuthorizationUrl(this.config, {
      redirect_uri: this.#redirectUri,
      scope: [...new Set(['openid', ...this.terms.scopes])].join(' '),
      state: checks.expectedState,
      nonce: checks.expectedNonce,
      code_challenge: await client.calculatePKCECodeChallenge(checks.pkceCodeVerifier),
      code_challenge_method: 'S256',
    });
    return { url: href, checks };
  }

  /**
   * Redeems the code in the query with which the browser came back.
   *
   * @param wanted If the ID token lacks one of these claims, the provider is asked for its user info too.
   */
  async claims(query: string, checks: Checks, wanted: string[]): Promise<Claims> {
    const returned = Object.assign(new URL(this.#redirectUri), { search: query });
    try {
      const tokens = await client.authorizationCodeGrant(this.config, returned, { ...checks, idTokenExpected: true });
      const idToken = tokens.claims() as client.IDToken;
      const claims = believed(idToken);
      if (wanted.every((claim) => claim in claims) || !this.config.serverMetadata().userinfo_endpoint) return claims;
      return { ...believed(await client.fetchUserInfo(this.config, tokens.access_token, idToken.sub)), ...claims };
    } catch (error) {
      throw new ZonegateError('unauthenticated', `The sign-in failed: ${reasonOf(error)}`);
    }
  }

  get #redirectUri(): string {
    return `${this.terms.url}/console`;
  }
}

function authenticationBy(secret: string | undefined): client.ClientAuth {
  if (!secret) return client.None();
  // Providers disagree on how to encode a secret in a header, so the body is used wherever it is offered.
  return (server, ...request) => {
    const takesBody = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    return (takesBody ? client.ClientSecretPost : client.ClientSecretBasic)(secret)(server, ...request);
  };
}

function reasonOf(error: unknown): string {
  if (error instanceof client.AuthorizationResponseError || error instanceof client.ResponseBodyError) {
    return `the provider says ${error.error}${error.error_description ? ` (${error.error_description})` : ''}`;
  }
  if (error instanceof client.WWWAuthenticateChallengeError) return "the provider refuses this client's id or secret";
  return messageOf(error instanceof Error && error.cause instanceof Error ? error.cause : error);
}
