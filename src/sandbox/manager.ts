// The process that serves one session's launchers. It outlives each command, so that the library loads only once and
// background jobs keep their network.
import { existsSync, rmSync, utimesSync } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { dirname } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { PATROL_INTERVAL } from '../schema/sandbox-names.js';
import { messageOf } from '../util/errors.js';
import { MINUTE } from '../util/time.js';
import { socketIn } from './folders.js';
import { tryConnect } from './manager-client.js';
import { type ManagerSettings, onMessage, send, type ToManager } from './messages.js';
import { removeOldSessions } from './old-sessions.js';
import { stopProxy } from './proxy.js';
import { type Attached, SandboxSession } from './session.js';

const IDLE_LIFE = 10 * MINUTE;

const settings = (await json(process.stdin)) as ManagerSettings;
const socketPath = socketIn(settings.folder);
const session = new SandboxSession(settings);
let launchers = 0;
let lastBusy = Date.now();

function serve(launcher: Socket): void {
  const told = new Set<string>();
  const command: Attached = {
    hosts: [],
    tell(text: string): void {
      // A program that retries would repeat a notice, which differs only in its decision's id.
      const [firstSentence = text] = text.split('. ');
      if (!told.has(firstSentence)) send(launcher, { type: 'notice', text });
      told.add(firstSentence);
    },
  };
  let running: number | undefined;
  let finished: Promise<void> | undefined;
  const finish = (): Promise<void> => {
    running = undefined;
    finished ??= session.finish(command).catch((error) => command.tell(messageOf(error)));
    return finished;
  };

  launchers += 1;
  onMessage(launcher, (message: ToManager) => {
    if (message.type === 'prepare') {
      command.hosts = message.request.hosts;
      command.unread = message.request.unread;
      session.prepare(command, message.request).then(
        (launch) => send(launcher, { type: 'launch', launch }),
        (error) => send(launcher, { type: 'failed', why: messageOf(error) }),
      );
    } else if (message.type === 'started') {
      running = message.pid;
      session.started(running);
    } else if (message.type === 'exited') void finish().then(() => send(launcher, { type: 'settled' }));
    else if (running) session.signal(running, message.signal);
  });
  launcher.on('error', () => {});
  launcher.on('close', () => {
    // The launcher was killed, as hosts do on a timeout.
    if (running) session.signal(running, 'SIGKILL');
    void finish();
    launchers -= 1;
    lastBusy = Date.now();
  });
}

/** Gives nothing if another manager has the session. */
async function listen(): Promise<Server | undefined> {
  for (;;) {
    const server = createServer(serve);
    const failure = await new Promise<NodeJS.ErrnoException | undefined>((resolve) => {
      server.once('error', resolve).listen(socketPath, () => resolve(undefined));
    });
    if (!failure) return server;
    if (failure.code !== 'EADDRINUSE') throw failure;
    const other = await tryConnect(socketPath);
    other?.destroy();
    if (other) return undefined;
    rmSync(socketPath, { force: true });
  }
}

async function stop(server: Server): Promise<never> {
  server.close();
  await session.close();
  await stopProxy();
  process.exit();
}

const server = await listen();
// The launcher waits for this, and then stops reading.
process.stderr.on('error', () => {});
process.stdout.write('ready');
if (server) {
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => stop(server));
  utimesSync(settings.folder, new Date(), new Date());
  void removeOldSessions(dirname(settings.folder));
  while (existsSync(socketPath) && (launchers > 0 || Date.now() - lastBusy < IDLE_LIFE)) {
    await sleep(PATROL_INTERVAL);
    // Jobs that cannot be watched must not go on.
    const isBusy = await session.patrol().catch(() => stop(server));
    if (isBusy) lastBusy = Date.now();
  }
  await stop(server);
}
