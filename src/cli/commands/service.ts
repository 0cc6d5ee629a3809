import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import { ZonegateError } from '../../util/errors.js';
import { type Home, openHome } from '../../util/home.js';
import { SECOND } from '../../util/time.js';
import { COMMAND } from '../hosts/host.js';
import { writeJson } from '../hosts/settings-file.js';
import { duration } from '../options.js';
import { inert, note } from '../output.js';
import { launchd } from '../service/launchd.js';
import type { Manager, Service } from '../service/manager.js';
import { savedSettings, settingsFile, settingsFor } from '../service/settings.js';
import { systemd } from '../service/systemd.js';
import { findSidecar, type Sidecar } from '../sidecar.js';
import { type ServeOptions, serve } from './serve.js';

const MANAGERS = { systemd, launchd };

interface ServiceOptions {
  manager: keyof typeof MANAGERS;
  print?: boolean;
  wait?: number;
}

const managerOption = (): Option =>
  new Option('--manager <name>', 'the service manager')
    .choices(Object.keys(MANAGERS))
    .default(process.platform === 'darwin' ? 'launchd' : 'systemd');

export function register(program: Command): void {
  const service = program.command('service').description('keep the sidecar running, under systemd or launchd');
  service
    .command('install')
    .description('start the sidecar now, at each login, and whenever it ends')
    .argument('[flags...]', 'flags of "zonegate serve", after --')
    .addOption(managerOption())
    .option('--print', 'print the unit or property list, and leave the manager alone')
    .option('--wait <duration>', 'how long the sidecar may take to answer (default: 20s)', duration)
    .action(install);
  service
    .command('uninstall')
    .description('stop the service and remove it')
    .addOption(managerOption())
    .action(uninstall);
  service
    .command('run')
    .description('what the service runs: the sidecar, with the settings that install saved')
    .action(run);
}

async function install(flags: string[], { manager: name, print, wait = 20 * SECOND }: ServiceOptions): Promise<void> {
  const manager: Manager = MANAGERS[name];
  const home = openHome();
  const service = serviceOn(home);
  const settings = settingsFor(flags);
  const file = manager.file();
  if (print) {
    // What is printed must work when it is installed by hand, yet a mere look must not change a service.
    if (flags.length > 0 || !existsSync(settingsFile(home))) writeJson(settingsFile(home), settings);
    note(`Save this as ${file}:`);
    process.stdout.write(manager.definition(service));
    return;
  }

  const earlier = await findSidecar(home);
  const isNew = !existsSync(file);
  if (earlier && isNew)
    throw new ZonegateError('conflict', `A sidecar runs at ${earlier.endpoint.url} already. Stop it first`);
  writeJson(settingsFile(home), settings);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, manager.definition(service), { mode: 0o644 });
  await manager.start().catch((error) => {
    // Without a manager that answers, `uninstall` could not remove these.
    if (isNew) removeFiles(manager, home);
    throw error;
  });
  note(`Wrote ${file}`);

  const sidecar = await sidecarAfter(earlier, home, wait);
  const log = manager.logCommand(service);
  if (!sidecar)
    throw new ZonegateError('unavailable', `The service is installed, but does not answer. See why: ${log}`);
  note(`Zonegate is listening on ${sidecar.endpoint.url}, and starts at each login. Its log: ${log}`);
}

function serviceOn({ folder }: Home): Service {
  const command = [...COMMAND, 'service', 'run'];
  const unfit = [folder, ...command].find((path) => /\p{Cc}/u.test(path));
  if (unfit)
    throw new ZonegateError('invalid_request', `A service cannot name ${inert(unfit)}: it has a control character`);
  return { command, home: folder };
}

/** Waits for a sidecar other than `earlier`. Each has a token of its own. */
async function sidecarAfter(earlier: Sidecar | undefined, home: Home, wait: number): Promise<Sidecar | undefined> {
  for (const deadline = Date.now() + wait; Date.now() < deadline; await setTimeout(100)) {
    const sidecar = await findSidecar(home);
    if (sidecar && sidecar.endpoint.token !== earlier?.endpoint.token) return sidecar;
  }
  return undefined;
}

async function uninstall({ manager: name }: ServiceOptions): Promise<void> {
  const manager: Manager = MANAGERS[name];
  if (!existsSync(manager.file())) return note(`No service is installed at ${manager.file()}`);
  await manager.stop();
  removeFiles(manager, openHome());
  note(`Removed ${manager.file()}. Every guard refuses until you run "zonegate serve".`);
}

function removeFiles(manager: Manager, home: Home): void {
  for (const file of [manager.file(), settingsFile(home)]) rmSync(file, { force: true });
}

function run(): Promise<void> {
  const { options, env } = savedSettings(openHome());
  Object.assign(process.env, env);
  return serve(options as ServeOptions);
}
