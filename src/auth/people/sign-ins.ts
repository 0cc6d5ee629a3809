import { LRUCache } from 'lru-cache';
import type { AuditLog } from '../../log/audit-log.js';
import { DEPLOYMENT } from '../../log/chain.js';
import type { ProviderInfo } from '../../schema/provider.js';
import type { PublicKey } from '../../schema/signed.js';
import type { Caller } from '../../schema/token.js';
import type { Store } from '../../store/store.js';
import { ZonegateError } from '../../util/errors.js';
import type { Seal } from '../../util/seal.js';
import { type Clock, HOUR, MINUTE, SECOND, toIso } from '../../util/time.js';
import { SESSION_LIFETIME } from '../console-links.js';
import type { Keyring } from '../keyring.js';
import { issueToken, type NewToken, type Tokens } from '../tokens.js';
import { agentsOf, claimsIn, personOf, stillGives } from './claims.js';
import { isConfirmed, saveLogin } from './logins.js';
import type { Checks, OpenIdClient } from './openid.js';
import type { Providers } from './providers.js';

interface Parts {
  store: Store;
  tokens: Tokens;
  audit: AuditLog;
  providers: Providers;
  keyring: Keyring;
  seal: Seal;
  clock: Clock;
  clientSecret: string | undefined;
}

/** A sign-in that is under way. The browser carries it sealed, so any sidecar can finish it and strangers fill no table. */
interface Ticket {
  provider: string;
  until: number;
  checks: Checks;
}

export interface Return {
  ticket: string;
  /** The query string with which the provider sent the browser back. */
  query: string;
  keys: PublicKey[];
}

const TICKET_LIFETIME = 15 * MINUTE;
const READS_UNASKED_FOR = MINUTE;

/** People sign in to the console. Only a sign-in binds a browser key, so a session's token alone can never sign. */
export class SignIns {
  readonly #clients = new LRUCache<string, OpenIdClient>({ max: 1, ttl: HOUR });

  constructor(private readonly parts: Parts) {}

  async begin(): Promise<{ url: string; ticket: string }> {
    const { seal, clock } = this.parts;
    const provider = await this.#provider();
    const { url, checks } = await (await this.#clientOf(provider)).request();
    const ticket: Ticket = { provider: provider.id, until: clock() + TICKET_LIFETIME, checks };
    return { url, ticket: seal.close(JSON.stringify(ticket)) };
  }

  async finish({ ticket: sealed, query, keys }: Return): Promise<NewToken> {
    const { audit, keyring } = this.parts;
    const ticket = this.#open(sealed);
    const provider = await this.#provider(ticket);
    const client = await this.#clientOf(provider);
    const wanted = claimsIn(provider.agents);
    const {
      claims,
      login,
      seconds = Infinity,
    } = await client.signIn(query, ticket.checks, ['name', 'email', ...wanted]);
    const [person, agents] = [personOf(claims), agentsOf(claims, provider.agents)];
    const again = await client.askAgain(login, wanted, async (refreshed) => Object.assign(login, refreshed));
    if (!stillGives(again, provider.agents, agents)) {
      const fix = 'It must send them in its user info, or give a refresh token, as with the scope offline_access';
      throw new ZonegateError(
        'forbidden',
        `The provider tells your claims only at a sign-in, so they cannot be checked later. ${fix}`,
      );
    }

    let session!: NewToken;
    await audit.record(DEPLOYMENT, async ({ now }) => {
      // It may have been removed while it was being asked.
      await this.#provider(ticket);
      const key = await keyring.browserKeyOf(person, keys, provider.signer, now);
      const expiresAt = toIso(now + Math.min(SESSION_LIFETIME, seconds * SECOND));
      const { created, change } = issueToken(
        { scope: 'approver', name: 'console', agents, expiresAt, person, key: key.id },
        now,
      );
      session = created;
      change.writes.push(saveLogin(created, login, now));
      return [...key.changes, change];
    });
    return session;
  }

  /**
   * Ends a person's session if the provider has removed them, or has taken an agent from them.
   *
   * @param changes The request changes something, so no earlier answer of the provider will do.
   */
  async confirm({ id, agents = [] }: Caller, token: string, changes: boolean): Promise<void> {
    const { clock, tokens } = this.parts;
    const since = clock() - (changes ? 0 : READS_UNASKED_FOR);
    const stands = await isConfirmed(this.parts, { id, token }, since, async (login, keep) => {
      const provider = await this.#provider();
      const claims = await (await this.#clientOf(provider)).askAgain(login, claimsIn(provider.agents), keep);
      return stillGives(claims, provider.agents, agents);
    });
    if (stands) return;
    await tokens.revoke(id);
    throw new ZonegateError('unauthenticated', 'The provider has ended your sign-in, or changed what you may see');
  }

  #open(sealed: string): Ticket {
    let ticket: Ticket;
    try {
      ticket = JSON.parse(this.parts.seal.open(sealed));
    } catch {
      throw tryAgain('did not start here');
    }
    if (ticket.until > this.parts.clock()) return ticket;
    throw tryAgain('took too long');
  }

  async #provider(ticket?: Ticket): Promise<ProviderInfo> {
    const provider = await this.parts.providers.current();
    if (ticket && ticket.provider !== provider?.id) throw tryAgain('began before the provider was changed');
    if (!provider) throw new ZonegateError('not_found', 'There is no provider. See: zonegate provider set --help');
    return provider;
  }

  async #clientOf(provider: ProviderInfo): Promise<OpenIdClient> {
    const known = this.#clients.get(provider.id);
    if (known) return known;
    const { OpenIdClient } = await import('./openid.js');
    const found = await OpenIdClient.discover(provider, this.parts.clientSecret);
    this.#clients.set(provider.id, found);
    return found;
  }
}

function tryAgain(why: string): ZonegateError {
  return new ZonegateError('unauthenticated', `The sign-in ${why}. Try again`);
}
