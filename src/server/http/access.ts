import type { IncomingMessage } from 'node:http';
import { badToken, type Tokens } from '../../auth/tokens.js';
import type { Caller } from '../../schema/token.js';
import { sha256 } from '../../util/digest.js';
import { ZonegateError } from '../../util/errors.js';
import { SECOND, toIso } from '../../util/time.js';
import type { Route } from './route.js';

export interface AccessOptions {
  /** The admin token of this process, which the CLI reads from the home. It is never stored. */
  localToken: string;
  requestsPerSecond: number;
}

const LOCAL_CLI: Caller = { id: 'local', scope: 'admin', agents: ['*'], createdAt: toIso(0) };

export function bearerOf(request: IncomingMessage): string {
  const [, token] = /^Bearer +(\S+) *$/i.exec(request.headers.authorization ?? '') ?? [];
  if (token === undefined) throw badToken('is missing. Send the header "Authorization: Bearer <token>"');
  return token;
}

/** Who may call what, and how often. */
export class Access {
  readonly #localDigest: string;
  readonly #requests = new Map<string, number>();
  #second = 0;

  constructor(
    private readonly tokens: Tokens,
    private readonly options: AccessOptions,
  ) {
    this.#localDigest = sha256(options.localToken);
  }

  async identify(request: IncomingMessage, mayBeStale = false): Promise<Caller> {
    const digest = sha256(bearerOf(request));
    return digest === this.#localDigest ? LOCAL_CLI : this.tokens.authenticate(digest, mayBeStale);
  }

  /** For a route with a body, `identify` must follow once that is read. */
  async admit(request: IncomingMessage, { scopes, body }: Route): Promise<Caller> {
    const caller = await this.identify(request, body !== undefined);
    this.#count(caller);
    if (scopes.includes(caller.scope)) return caller;
    throw new ZonegateError(
      'forbidden',
      `This needs a token of scope ${[scopes].flat().join(' or ')}, not ${caller.scope}`,
    );
  }

  #count({ id }: Caller): void {
    const second = Math.floor(performance.now() / SECOND);
    if (second !== this.#second) this.#requests.clear();
    this.#second = second;
    const count = (this.#requests.get(id) ?? 0) + 1;
    this.#requests.set(id, count);
    const { requestsPerSecond } = this.options;
    if (count > requestsPerSecond)
      throw new ZonegateError('rate_limited', `A token may make ${requestsPerSecond} requests a second`);
  }
}
