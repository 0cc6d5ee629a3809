import { SandboxManager } from '@anthropic-ai/sandbox-runtime';

export type MayConnect = (host: string, port: number) => Promise<boolean>;

export interface RunningProxy {
  /** On the host's loopback. */
  port: number;
  url: string;
}

/** Starts the library's proxy, which is a command's only way out. It lists no host, so it asks about each connection. */
export async function startProxy(mayConnect: MayConnect): Promise<RunningProxy> {
  await SandboxManager.initialize(
    {
      // On macOS no test could start a server without the last setting. Linux ignores it.
      network: { allowedDomains: [], deniedDomains: [], allowLocalBinding: true },
      filesystem: { denyRead: [], allowWrite: [], denyWrite: [] },
      // The library insists on ripgrep for a search that `guards/` does in its place.
      ripgrep: { command: 'true' },
    },
    async ({ host, port }) => port !== undefined && mayConnect(host, port),
  );
  const port = SandboxManager.getProxyPort();
  if (port === undefined) throw new Error('Its proxy did not start');
  return { port, url: `http://srt:${SandboxManager.getProxyAuthToken()}@127.0.0.1:${port}` };
}

export function stopProxy(): Promise<void> {
  return SandboxManager.reset();
}
