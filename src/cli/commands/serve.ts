import { once } from 'node:events';
import { type Command, Option } from 'commander';
import { DEFAULT_PORT } from '../../client/transport.js';
import { openHome } from '../../home.js';
import { limits } from '../../limits.js';
import { duration, repeated, wholeNumber } from '../options.js';
import { print } from '../output.js';
import { announce } from '../sidecar.js';

interface ServeOptions {
  port: number;
  host: string;
  socket?: string;
  databaseUrl?: string;
  protect?: string[];
  rateLimit: number;
  logLevel: string;
  retention?: number;
  webhookUrl?: string;
}

/** An option that the environment may give too: `--log-level` as `ZONEGATE_LOG_LEVEL`. */
function setting(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(`ZONEGATE_${option.name().toUpperCase().replaceAll('-', '_')}`);
}

export function register(program: Command): void {
  program
    .command('serve')
    .description('run the sidecar')
    .addOption(
      setting('--port <n>', 'the TCP port; 0 picks a free one').argParser(wholeNumber(0, 65_535)).default(DEFAULT_PORT),
    )
    .addOption(setting('--host <address>', 'the address to listen on').default('127.0.0.1'))
    .addOption(setting('--socket <path>', 'listen on a Unix socket, and not on a port'))
    .addOption(setting('--database-url <url>', 'keep the store on PostgreSQL, and not in the home'))
    .addOption(setting('--protect <path>', 'a further path that no call may name (repeatable)').argParser(repeated))
    .addOption(
      setting('--rate-limit <n>', 'requests a second for each token')
        .argParser(wholeNumber(1))
        .default(limits.requestsPerSecond),
    )
    .addOption(
      setting('--log-level <level>', 'what goes to standard error')
        .choices(['debug', 'info', 'warn', 'error', 'silent'])
        .default('info'),
    )
    .addOption(
      setting('--retention <duration>', 'how long arguments and texts are kept (default: 30d)').argParser(duration),
    )
    .addOption(setting('--webhook-url <url>', 'announce refusals there, signed with $ZONEGATE_WEBHOOK_SECRET'))
    .action(serve);
}

async function serve({
  protect,
  rateLimit,
  logLevel,
  retention,
  webhookUrl,
  ...settings
}: ServeOptions): Promise<void> {
  const [{ startServer }, { pino }, { startBackground }, { webhookOf }] = await Promise.all([
    import('../../http/server.js'),
    import('pino'),
    import('../../audit/background.js'),
    import('../../audit/webhook.js'),
  ]);
  const webhook = webhookOf(webhookUrl, process.env.ZONEGATE_WEBHOOK_SECRET);
  const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  const home = openHome();
  const log = pino({ level: logLevel }, pino.destination(2));
  const server = await startServer({
    ...settings,
    databaseUrl: settings.databaseUrl || undefined,
    home,
    log,
    protect: { paths: protect },
    requestsPerSecond: rateLimit,
  });
  const stopBackground = startBackground(server.app, log, { retention, webhook });
  const withdraw = announce(home, server.url, server.localToken);
  log.info({ url: server.url, home: home.folder, policy: server.app.policies.current.revision }, 'listening');
  print(`Zonegate is listening on ${server.url}`);

  await stopped;
  withdraw();
  await stopBackground();
  await server.close();
  log.info('stopped');
}
