import { query } from '../store/query.js';
import type { Store } from '../store/store.js';
import { sha256 } from '../util/digest.js';
import { ZonegateError } from '../util/errors.js';
import { type Clock, HOUR, MINUTE, toIso } from '../util/time.js';
import type { Providers } from './people/providers.js';
import { newSecret, type Tokens } from './tokens.js';

interface Parts {
  store: Store;
  clock: Clock;
  tokens: Tokens;
  providers: Providers;
}

const LINK_LIFETIME = 5 * MINUTE;
export const SESSION_LIFETIME = 8 * HOUR;
const LOOPBACK = /^(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?$/;

/** A link that opens the console at `url` once. Its secret is in the fragment, which no proxy logs. */
export async function createLink({ store, clock }: Parts, url: string, scope: 'admin' | 'auditor'): Promise<string> {
  const { origin, host } = new URL(url);
  const secret = newSecret();
  const row = { digest: sha256(secret), host, scope, used: 0, at: clock() };
  await store.write([query((db) => db.insertInto('console_links').values(row))]);
  return `${origin}/console#link=${secret}`;
}

/** Spends a link, and gives the token of the session that it opens. */
export async function redeemLink({ store, clock, tokens }: Parts, secret: string, host: string) {
  const now = clock();
  const [[link]] = await store.write([
    query((db) =>
      db
        .updateTable('console_links')
        .set({ used: 1 })
        .where('digest', '=', sha256(secret))
        .where('host', '=', host)
        .where('used', '=', 0)
        .where('at', '>', now - LINK_LIFETIME)
        .returning('scope'),
    ),
  ]);
  if (!link) throw new ZonegateError('unauthenticated', 'This link has been used, or has expired');
  const scope = link.scope === 'admin' ? 'admin' : 'auditor';
  return tokens.create({ scope, name: 'console', expiresAt: toIso(now + SESSION_LIFETIME) });
}

/** Any site can point its own name at this machine. So a name serves the console only if a link was made for it, or people sign in there. */
export async function isConsoleHost({ store, clock, providers }: Parts, host: string): Promise<boolean> {
  if (LOOPBACK.test(host)) return true;
  const provider = await providers.current();
  if (provider && new URL(provider.url).host === host) return true;
  const since = clock() - LINK_LIFETIME - SESSION_LIFETIME;
  const links = await store.all(
    query((db) =>
      db.selectFrom('console_links').select('at').where('host', '=', host).where('at', '>', since).limit(1),
    ),
  );
  return links.length > 0;
}
