import { LRUCache } from 'lru-cache';
import type { AuditLog } from '../../log/audit-log.js';
import { DEPLOYMENT } from '../../log/chain.js';
import { type ProviderInfo, parseTemplate } from '../../schema/provider.js';
import type { PublicKey } from '../../schema/signed.js';
import { ZonegateError } from '../../util/errors.js';
import type { Seal } from '../../util/seal.js';
import { type Clock, HOUR, MINUTE, toIso } from '../../util/time.js';
import { SESSION_LIFETIME } from '../console-links.js';
import type { Keyring } from '../keyring.js';
import { issueToken, type NewToken } from '../tokens.js';
import { agentsOf, personOf } from './claims.js';
import type { Checks, OpenIdClient } from './openid.js';
import type { Providers } from './providers.js';

interface Parts {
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
    const wanted = ['name', 'email', ...provider.agents.map((template) => parseTemplate(template).claim)];
    const claims = await (await this.#clientOf(provider)).claims(query, ticket.checks, wanted);
    const [person, agents] = [personOf(claims), agentsOf(claims, provider.agents)];

    let session!: NewToken;
    await audit.record(DEPLOYMENT, async ({ now }) => {
      // It may have been removed while it was being asked.
      await this.#provider(ticket);
      const key = await keyring.browserKeyOf(person, keys, provider.signer, now);
      const expiresAt = toIso(now + SESSION_LIFETIME);
      const { created, change } = issueToken(
        { scope: 'approver', name: 'console', agents, expiresAt, person, key: key.id },
        now,
      );
      session = created;
      return [...key.changes, change];
    });
    return session;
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
