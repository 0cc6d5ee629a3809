import { mustChange, type Query, statement } from '../../store/query.js';
import { insertInto, selectBy, updateBy } from '../../store/statements.js';
import { Conflict, retryOnConflict, type Store } from '../../store/store.js';
import { sha256 } from '../../util/digest.js';
import { Seal } from '../../util/seal.js';
import { type Clock, MINUTE } from '../../util/time.js';
import type { Login } from './openid.js';

/** A session in the console: its token, and that token's id. */
interface Session {
  id: string;
  token: string;
}

/** Asks the provider, and gives whether it confirms the login. */
type Ask = (login: Login, keep: (refreshed: Login) => Promise<unknown>) => Promise<boolean>;

/** A sidecar that has stopped while asking holds the turn no longer than this. */
const TURN = MINUTE;

const insert = insertInto('logins', ['token', 'sealed', 'at', 'asked_at']);
const find = selectBy('logins', 'token');
const replace = updateBy('logins', ['token'], ['sealed']);
const endTurn = updateBy('logins', ['token'], ['at', 'asked_at']);
const takeTurn = statement((db, p: { token: string; sealed: string; asked_at: number; now: number }) =>
  db
    .updateTable('logins')
    .set({ asked_at: p.now })
    .where(({ and }) => and({ token: p.token, sealed: p.sealed, asked_at: p.asked_at })),
);

/** The store has only a digest of the session's token, so neither it nor a backup can open a login. */
function sealOf({ token }: Session): Seal {
  return new Seal(Buffer.from(sha256(`login\n${token}`), 'hex').toString('base64url'));
}

const sealed = (session: Session, login: Login): string => sealOf(session).close(JSON.stringify(login));

export function saveLogin(session: Session, login: Login, now: number): Query {
  return insert({ token: session.id, sealed: sealed(session, login), at: now, asked_at: 0 });
}

/**
 * Whether the provider has confirmed a session's login after the time `since`, or does so now. Requests take turns, on all
 * sidecars, since a provider may end a login whose refresh token is used twice.
 */
export function isConfirmed(
  { store, clock }: { store: Store; clock: Clock },
  session: Session,
  since: number,
  ask: Ask,
): Promise<boolean> {
  const token = session.id;
  return retryOnConflict(async () => {
    const [row] = await store.all(find({ token }));
    const now = clock();
    if (!row) return false;
    if (row.at > since && row.at <= now) return true;
    if (Math.abs(now - row.asked_at) < TURN) throw new Conflict('another request is asking');
    await store.write([mustChange(takeTurn({ ...row, now }))]);
    let confirmed = false;
    try {
      const keep = (login: Login) => store.write([replace({ token, sealed: sealed(session, login) })]);
      confirmed = await ask(JSON.parse(sealOf(session).open(row.sealed)), keep);
      return confirmed;
    } finally {
      await store.write([endTurn({ token, at: confirmed ? now : 0, asked_at: 0 })]);
    }
  });
}
