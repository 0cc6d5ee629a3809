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

/** What lets Zonegate ask the provider about a person again. */
export interface Login {
  sub: string;
  access: string;
  refresh?: string | undefined;
}

interface SignedIn {
  login: Login;
  claims: Claims;
  /** How long the login lasts, if it cannot be refreshed. */
  seconds: number | undefined;
}

const TIMEOUT_SECONDS = 10;

const REFUSALS: unknown[] = [400, 401, 403];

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
      // Without this, OpenID Connect has a provider ignore that scope.
      ...(this.terms.scopes.includes('offline_access') && { prompt: 'consent' }),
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
  async signIn(query: string, checks: Checks, wanted: string[]): Promise<SignedIn> {
    const returned = Object.assign(new URL(this.#redirectUri), { search: query });
    try {
      const tokens = await client.authorizationCodeGrant(this.config, returned, { ...checks, idTokenExpected: true });
      const idToken = tokens.claims() as client.IDToken;
      const login = { sub: idToken.sub, access: tokens.access_token, refresh: tokens.refresh_token };
      const seconds = login.refresh ? undefined : tokens.expires_in;
      return { login, claims: await this.#claimsOf(login, idToken, wanted), seconds };
    } catch (error) {
      throw new ZonegateError('unauthenticated', `The sign-in failed: ${reasonOf(error)}`);
    }
  }

  /**
   * What the provider says of the person now. Gives nothing if it no longer takes their login.
   *
   * @param keep Stores a refreshed login at once, since its old refresh token may be void.
   */
  async askAgain(
    known: Login,
    wanted: string[],
    keep: (login: Login) => Promise<unknown>,
  ): Promise<Claims | undefined> {
    try {
      if (!known.refresh) return await this.#claimsOf(known, undefined, wanted);
      const tokens = await client.refreshTokenGrant(this.config, known.refresh);
      const login = { ...known, access: tokens.access_token, refresh: tokens.refresh_token ?? known.refresh };
      await keep(login);
      const idToken = tokens.claims();
      return idToken && idToken.sub !== known.sub ? undefined : await this.#claimsOf(login, idToken, wanted);
    } catch (error) {
      if (REFUSALS.includes(statusOf(error))) return undefined;
      throw new ZonegateError('unavailable', `The provider cannot confirm your sign-in now: ${reasonOf(error)}`);
    }
  }

  async #claimsOf({ sub, access }: Login, idToken: client.IDToken | undefined, wanted: string[]): Promise<Claims> {
    const claims = believed(idToken ?? {});
    if (wanted.every((claim) => claim in claims) || !this.config.serverMetadata().userinfo_endpoint) return claims;
    return { ...believed(await client.fetchUserInfo(this.config, access, sub)), ...claims };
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

function statusOf(error: unknown): number | undefined {
  if (error instanceof client.ResponseBodyError || error instanceof client.WWWAuthenticateChallengeError)
    return error.status;
  return error instanceof Error && error.cause instanceof Response ? error.cause.status : undefined;
}

function reasonOf(error: unknown): string {
  if (error instanceof client.AuthorizationResponseError || error instanceof client.ResponseBodyError) {
    return `the provider says ${error.error}${error.error_description ? ` (${error.error_description})` : ''}`;
  }
  if (error instanceof client.WWWAuthenticateChallengeError) return "the provider refuses this client's id or secret";
  return messageOf(error instanceof Error && error.cause instanceof Error ? error.cause : error);
}
