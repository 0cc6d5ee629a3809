import { type Command, Option } from 'commander';
import { type Logger, pino } from 'pino';
import { DEFAULT_PORT } from '../../client/transport.js';
import { otlpReceiver } from '../../review/delivery/otlp.js';
import type { Receiver } from '../../review/delivery/receiver.js';
import { slackReceiver } from '../../review/delivery/slack.js';
import { webhookReceiver } from '../../review/delivery/webhook.js';
import { startBackground } from '../../server/jobs/background.js';
import { bundleUrl, followBundleUrl } from '../../server/jobs/policy-follower.js';
import { type RunningServer, startServer } from '../../server/server.js';
import { type Home, openHome } from '../../util/home.js';
import { limits } from '../../util/limits.js';
import { allJobs } from '../../util/repeat-job.js';
import { duration, repeated, wholeNumber } from '../options.js';
import { print } from '../output.js';
import { announce } from '../sidecar.js';

export interface ServeOptions {
  port: number;
  host: string;
  socket?: string;
  databaseUrl?: string;
  protect?: string[];
  rateLimit: number;
  logLevel: string;
  retention?: number;
  webhookUrl?: string;
  otlpUrl?: string;
  policyUrl?: string;
  policyInterval?: number;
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
      setting(
        '--retention <duration>',
        'how long arguments, texts and what was only read are kept (default: 30d)',
      ).argParser(duration),
    )
    .addOption(setting('--webhook-url <url>', 'announce refusals there, signed with $ZONEGATE_WEBHOOK_SECRET'))
    .addOption(setting('--otlp-url <url>', 'ship the audit log to this OpenTelemetry collector, over OTLP/HTTP'))
    .addOption(setting('--policy-url <url>', 'activate each newer signed bundle that this URL serves'))
    .addOption(setting('--policy-interval <duration>', 'how often to ask it (default: 30s)').argParser(duration))
    .addHelpText('after', '\nWith $ZONEGATE_SLACK_URL, refusals are posted to that incoming webhook of Slack.')
    .action(serve);
}

export async function serve(options: ServeOptions): Promise<void> {
  // A log that cannot be written, as on a full disk, must not take the sidecar down.
  const log = pino(
    { level: options.logLevel },
    pino.destination({ dest: 2, maxLength: 1 << 20 }).on('error', () => {}),
  );
  const home = openHome();
  // The listeners stay, since under `npm start` one Ctrl-C comes twice: from the terminal and from npm.
  const stopped = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
  const server = await start(options, home, log);
  let withdraw: (() => void) | undefined;
  try {
    withdraw = announce(home, server.url, server.localToken);
    log.info({ url: server.url, home: home.folder, policy: server.app.policies.current.revision }, 'listening');
    print(`Zonegate is listening on ${server.url}`);
    await stopped;
  } finally {
    await server.close();
    withdraw?.();
  }
  log.info('stopped');
}

function receiversOf({ webhookUrl, otlpUrl }: ServeOptions, env: NodeJS.ProcessEnv): Receiver[] {
  return [
    webhookUrl ? webhookReceiver(webhookUrl, env.ZONEGATE_WEBHOOK_SECRET, env.ZONEGATE_WEBHOOK_OLD_SECRET) : [],
    env.ZONEGATE_SLACK_URL ? slackReceiver(env.ZONEGATE_SLACK_URL) : [],
    otlpUrl ? otlpReceiver(otlpUrl, env.ZONEGATE_OTLP_HEADERS) : [],
  ].flat();
}

function start(options: ServeOptions, home: Home, log: Logger): Promise<RunningServer> {
  const { host, port, socket, databaseUrl, protect, rateLimit, retention, policyUrl, policyInterval } = options;
  const receivers = receiversOf(options, process.env);
  const following = policyUrl && {
    url: bundleUrl(policyUrl),
    token: process.env.ZONEGATE_POLICY_TOKEN,
    interval: policyInterval,
    log,
  };
  return startServer({
    ...{ home, log, host, port, socket, retention },
    databaseUrl: databaseUrl || undefined,
    clientSecret: process.env.ZONEGATE_OIDC_CLIENT_SECRET,
    protect: { paths: protect },
    requestsPerSecond: rateLimit,
    alongside(app) {
      const { fault } = app.policies.current;
      if (fault) log.error({ fault }, 'every call is refused until a policy is pushed');
      return allJobs([startBackground(app, log, receivers), ...(following ? [followBundleUrl(app, following)] : [])]);
    },
  });
}
