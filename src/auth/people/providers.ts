import type { AuditLog, Change } from '../../log/audit-log.js';
import { DEPLOYMENT } from '../../log/chain.js';
import { PROVIDER_TYPE, type ProviderInfo, providerClaimsSchema } from '../../schema/provider.js';
import { query } from '../../store/query.js';
import { insertInto, selectBy } from '../../store/statements.js';
import type { Store } from '../../store/store.js';
import type { Tables } from '../../store/tables.js';
import { sha256 } from '../../util/digest.js';
import { ZonegateError } from '../../util/errors.js';
import type { Tokens } from '../tokens.js';
import type { Verifier } from '../verifier.js';

type Row = Tables['providers'];

const inForce = query((db) => db.selectFrom('providers').selectAll().where('revoked_at', 'is', null));

const byId = selectBy('providers', 'id');

const insert = insertInto('providers', ['id', 'signer', 'terms', 'created_at', 'revoked_at']);

function describe({ id, signer, terms }: Row): ProviderInfo {
  return { id, signer, ...JSON.parse(terms) };
}

/** The OpenID Connect provider. A sign-in there enrolls a key, so only an owner's signature can name one. */
export class Providers {
  constructor(
    private readonly store: Store,
    private readonly audit: AuditLog,
    private readonly verifier: Verifier,
    private readonly tokens: Tokens,
  ) {}

  async current(): Promise<ProviderInfo | undefined> {
    return (await this.store.all(inForce)).map(describe)[0];
  }

  /** It takes the place of the one before, whose people have to sign in again. */
  async set(jwt: string): Promise<ProviderInfo> {
    const claims = await this.verifier.verify(jwt, PROVIDER_TYPE, providerClaimsSchema);
    const { iss: signer, jti, issuer, clientId, url, scopes, agents } = claims;
    const id = sha256(`${signer}\n${jti}`).slice(0, 20);
    const terms = { issuer, clientId, url: new URL(url).origin, scopes, agents };
    const row = { id, signer, terms: JSON.stringify(terms), revoked_at: null };
    await this.audit.record(DEPLOYMENT, async ({ now }) => {
      const [known] = await this.store.all(byId({ id }));
      if (known?.revoked_at === null && known.terms === row.terms) return undefined;
      if (known) throw new ZonegateError('conflict', `The jti "${jti}" has been used. Sign the provider again`);
      const writes = [await this.verifier.acceptSignature(signer), insert({ ...row, created_at: now })];
      return [
        ...(await this.#removal(now)),
        { type: 'provider_set', fields: { provider: id, signer, ...terms }, writes },
      ];
    });
    return { id, signer, ...terms };
  }

  remove(): Promise<void> {
    return this.audit.record(DEPLOYMENT, ({ now }) => this.#removal(now));
  }

  /** The changes that remove the provider, if one of these keys named it. */
  async removalBy(keyIds: string[], now: number): Promise<Change[]> {
    return keyIds.includes((await this.current())?.signer ?? '') ? this.#removal(now) : [];
  }

  /** Ends a provider that another copy of this store has removed. */
  takeOverRemoval(removed: Row): Promise<void> {
    return this.audit.record(DEPLOYMENT, async ({ now }) => {
      const [known] = await this.store.all(byId(removed));
      if (known) return known.revoked_at === null ? this.#removal(now) : undefined;
      return { type: 'provider_removed', fields: { provider: removed.id }, writes: [insert(removed)] };
    });
  }

  async #removal(now: number): Promise<Change[]> {
    const provider = await this.current();
    if (!provider) return [];
    const end = query((db) => db.updateTable('providers').set({ revoked_at: now }).where('id', '=', provider.id));
    return [
      { type: 'provider_removed', fields: { provider: provider.id }, writes: [end] },
      ...(await this.tokens.signOuts(now, () => true)),
    ];
  }
}
