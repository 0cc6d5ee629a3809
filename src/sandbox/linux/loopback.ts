import { type ChildProcess, spawn } from 'node:child_process';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { fileURLToPath } from 'node:url';
import type { MayConnect } from '../proxy.js';
import { hostPorts } from './host-sockets.js';
import type { SessionNamespaces } from './namespaces.js';

// How long to wait for a client's first words. In some protocols the server speaks first.
const GREETING_WAIT = 50;

/**
 * Makes the ports of the host's loopback appear on the session's, each behind a check. Programs go to the loopback
 * without a proxy, so their connections would otherwise be neither recorded nor possible to allow.
 */
export class LoopbackMirror {
  readonly #opener: ChildProcess;
  readonly #servers = new Map<number, Server>();
  readonly #connections = new Set<Socket>();
  readonly #awaited = new Map<number, (server?: Server) => void>();

  constructor(
    namespaces: SessionNamespaces,
    private readonly proxyPort: number,
    private readonly mayConnect: MayConnect,
  ) {
    const { program, args } = namespaces.entering('net');
    const script = fileURLToPath(new URL('./port-opener.js', import.meta.url));
    this.#opener = spawn(program, [...args, process.execPath, script], {
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    this.#opener.on('message', (port: number, server?: Server) => this.#awaited.get(port)?.(server));
    const giveUp = (): void => {
      for (const deliver of this.#awaited.values()) deliver();
    };
    this.#opener.on('exit', giveUp).on('error', giveUp);
  }

  /** Follows the ports that are open on the host now. One that the session uses itself stays the session's. */
  async update(): Promise<void> {
    const ports = await hostPorts();
    for (const [port, server] of this.#servers) {
      if (ports.has(port)) continue;
      server.close();
      this.#servers.delete(port);
    }
    const added = [...ports].filter(([port]) => !this.#servers.has(port));
    await Promise.all(added.map(([port, address]) => this.#mirror(port, address)));
    if (!this.#servers.has(this.proxyPort)) throw new Error('Its proxy cannot be reached from inside');
  }

  closeConnections(): void {
    for (const connection of this.#connections) connection.destroy();
  }

  close(): void {
    this.#opener.kill();
    for (const server of this.#servers.values()) server.close();
  }

  async #mirror(port: number, address: string): Promise<void> {
    const opened = await new Promise<Server | undefined>((resolve) => {
      this.#awaited.set(port, resolve);
      this.#opener.send(port, (error) => error && resolve(undefined));
    });
    this.#awaited.delete(port);
    if (!opened) return;
    const server = createServer({ allowHalfOpen: true }, (inside) => void this.#relay(inside, port, address));
    this.#servers.set(port, server.listen(opened));
  }

  async #relay(inside: Socket, port: number, address: string): Promise<void> {
    this.#connections.add(inside);
    inside.on('error', () => {}).on('close', () => this.#connections.delete(inside));
    // The proxy makes its own checks.
    if (port !== this.proxyPort && !(await this.mayConnect(await nameUsedBy(inside), port))) {
      inside.destroy();
      return;
    }
    if (inside.destroyed) return;
    const outside = connect({ port, host: address, allowHalfOpen: true });
    outside.on('error', () => inside.destroy());
    inside.on('close', () => outside.end());
    inside.on('error', () => outside.destroy());
    inside.pipe(outside).pipe(inside);
  }
}

/** A grant names the loopback in one of two ways. Only an HTTP client says which of them it was given. */
async function nameUsedBy(client: Socket): Promise<string> {
  await new Promise<void>((resolve) => {
    const done = (): void => {
      client.off('readable', done);
      resolve();
    };
    client.on('readable', done);
    setTimeout(done, GREETING_WAIT);
  });
  const greeting: Buffer | null = client.readableLength > 0 ? client.read(client.readableLength) : null;
  if (greeting) client.unshift(greeting);
  return /^host: *127\.0\.0\.1\b/im.test(greeting?.toString('latin1') ?? '') ? '127.0.0.1' : 'localhost';
}
