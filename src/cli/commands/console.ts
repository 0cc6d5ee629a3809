import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Command } from 'commander';
import { ZonegateError } from '../../util/errors.js';
import { openHome } from '../../util/home.js';
import { note, print } from '../output.js';
import { confirmAtTerminal } from '../prompts.js';
import { type Sidecar, withSidecar } from '../sidecar.js';

interface ConsoleOptions {
  readOnly?: boolean;
  url?: string;
  open: boolean;
  enroll?: string;
}

export function register(program: Command): void {
  program
    .command('console')
    .description('open the web console through a one-time link')
    .option('--read-only', 'a link that can change nothing')
    .option('--url <origin>', "the sidecar's address as the browser sees it, behind a proxy or tunnel")
    .option('--no-open', 'only print the link')
    .option('--enroll <key>', 'let a browser sign what the console offers; the console shows its key')
    .action((options: ConsoleOptions) =>
      withSidecar((sidecar) => (options.enroll ? enroll(sidecar, options.enroll) : openConsole(sidecar, options))),
    );
}

async function openConsole(
  sidecar: Sidecar,
  { readOnly, url = sidecar.endpoint.url, open }: ConsoleOptions,
): Promise<void> {
  if (!sidecar.running) throw new ZonegateError('unavailable', 'No sidecar is running. Start one with: zonegate serve');
  if (url.startsWith('unix:')) {
    throw new ZonegateError(
      'invalid_request',
      'A browser cannot reach a Unix socket. Give the address of a proxy with --url',
    );
  }
  const { link } = await sidecar.post<{ link: string }>('/v1/console/links', { url, readOnly });
  print(link);
  note('The link works once, within five minutes.');
  if (open && process.stdout.isTTY) openInBrowser(link);
}

/** Every account can read a command line, so the browser gets a private file that leads to the link. */
function openInBrowser(link: string): void {
  const page = join(openHome().folder, 'console.html');
  writeFileSync(
    page,
    `<!doctype html><meta http-equiv="refresh" content="0;url=${encodeURI(link).replace(/%5B(.*)%5D/, '[$1]')}">`,
    { mode: 0o600 },
  );
  const opener = process.platform === 'darwin' ? 'open' : 'xdg-open';
  // Without a desktop there is no opener, and the printed link has to do.
  spawn(opener, [pathToFileURL(page).href], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}

async function enroll(sidecar: Sidecar, point: string): Promise<void> {
  const [, x, y] = /^p256:([\w-]{43})\.([\w-]{43})$/.exec(point.trim()) ?? [];
  if (!x || !y) throw new ZonegateError('invalid_request', '--enroll: copy the whole command from the console');
  const { endorse, openSigner } = await import('../signer.js');
  await confirmAtTerminal(
    "This key will be able to approve any agent's calls, grant packs and confirm records. Did you copy it from your own console?",
  );
  const key = { kty: 'EC', crv: 'P-256', x, y } as const;
  const id = await endorse(sidecar, await openSigner(sidecar), key, 'console', {
    agents: ['*'],
    purposes: ['approvals', 'drafts'],
  });
  note(`Enrolled the browser's key ${id}.`);
}
