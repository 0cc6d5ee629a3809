import type pg from 'pg';
import { SECOND } from '../../util/time.js';

const IDLE_FOR = 10 * SECOND;

/** Lends connections in turn. The driver's own pool cannot try a second way to connect, which `sslmode` needs. */
export class ConnectionPool {
  readonly #idle: pg.Client[] = [];
  readonly #expiries = new Map<pg.Client, NodeJS.Timeout>();
  readonly #waiting = new Set<() => void>();
  #lent = 0;
  #onDrained: (() => void) | undefined;
  #closing: Promise<void> | undefined;

  constructor(
    private readonly size: number,
    private readonly patience: number,
    private readonly open: () => Promise<pg.Client>,
  ) {}

  async take(): Promise<pg.Client> {
    if (this.#closing) throw new Error('it is closed');
    if (this.#lent < this.size) this.#lent++;
    else await this.#turn();
    try {
      return this.#idle.pop() ?? this.#watch(await this.open());
    } catch (error) {
      this.#passTurn();
      throw error;
    }
  }

  giveBack(client: pg.Client, isSound = true): void {
    // One that broke meanwhile has no expiry.
    if (isSound && this.#expiries.get(client)?.refresh()) this.#idle.push(client);
    else this.#drop(client);
    this.#passTurn();
  }

  /** Waits for the work under way. */
  async close(): Promise<void> {
    this.#closing ??= new Promise<void>((resolve) => {
      this.#onDrained = resolve;
      if (this.#lent === 0) resolve();
    });
    await this.#closing;
    for (const client of [...this.#idle]) this.#drop(client);
  }

  #turn(): Promise<void> {
    return new Promise((resolve, reject) => {
      const proceed = (): void => {
        clearTimeout(deadline);
        resolve();
      };
      const deadline = setTimeout(() => {
        this.#waiting.delete(proceed);
        reject(new Error(`no connection came free within ${this.patience} ms`));
      }, this.patience);
      this.#waiting.add(proceed);
    });
  }

  #passTurn(): void {
    const [next] = this.#waiting;
    if (next) {
      this.#waiting.delete(next);
      next();
    } else if (--this.#lent === 0) this.#onDrained?.();
  }

  #watch(client: pg.Client): pg.Client {
    this.#expiries.set(
      client,
      setTimeout(() => this.#idle.includes(client) && this.#drop(client), IDLE_FOR),
    );
    return client.on('error', () => this.#drop(client));
  }

  /** Says goodbye without waiting for an answer, which a server that is cut off would never give. */
  #drop(client: pg.Client): void {
    clearTimeout(this.#expiries.get(client));
    if (!this.#expiries.delete(client)) return;
    if (this.#idle.includes(client)) this.#idle.splice(this.#idle.indexOf(client), 1);
    const socket = client.connection.stream;
    socket.once('finish', () => socket.destroy());
    void client.end();
  }
}
