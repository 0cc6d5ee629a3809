import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Argument, type Command, Option } from 'commander';
import { DEFAULT_PORT } from '../../client/transport.js';
import { canonicalRules } from '../../grants/rules.js';
import { GRANT_TYPE } from '../../schema/grant.js';
import type { Caller } from '../../schema/token.js';
import { localFileSystem } from '../../targets/kinds/file-system.js';
import { trimEnd } from '../../targets/kinds/text.js';
import { messageOf, ZonegateError } from '../../util/errors.js';
import { openHome } from '../../util/home.js';
import { canonicalJson, type JsonObject } from '../../util/json.js';
import { describeTerms } from '../describe.js';
import { backUp, originalText } from '../hosts/backups.js';
import type { Host, Outcome, Switches } from '../hosts/host.js';
import { HOSTS, type Install, installFile, problemsOf, readInstall } from '../hosts/installs.js';
import { installLauncher, removeLauncher } from '../hosts/launcher.js';
import { noteIfMissing, removeEmptyMade } from '../hosts/made.js';
import { readSettings, replaceFile, writeJson, writeSettings } from '../hosts/settings-file.js';
import { addSwitches, switchesFor, wantsSandbox, whyUnconfined } from '../hosts/switches.js';
import { agentOption, duration, expiryIn, repeated } from '../options.js';
import { inert, note, printJson } from '../output.js';
import { type Sidecar, withSidecar } from '../sidecar.js';
import { openSigner } from '../signer.js';

interface SetupOptions extends Switches {
  file?: string;
  print?: boolean;
  except?: string[];
  undo?: boolean;
  url?: string;
  agent: string;
  grant: boolean;
  for?: number;
}

interface Configured {
  settings: JsonObject;
  outcomes: Outcome[];
}

const WITHOUT_SANDBOX =
  'Until you mend that and run setup again, test and build tools ask, unless the workspace grant has --unconfined.';

export function register(program: Command): void {
  addSwitches(program.command('setup'))
    .description('put Zonegate in front of a host: a token, its settings, and a grant for its harmless tools')
    .addArgument(new Argument('<host>').choices(Object.keys(HOSTS)))
    .option('--file <file>', "the host's settings (default: its usual place; mcp has none, and prints)")
    .option('--print', 'print the settings to merge by hand, and write none')
    .option('--except <server>', 'mcp: leave this server unguarded (repeatable)', repeated)
    .addOption(new Option('--undo', 'take the guard out of the settings again').conflicts(['print', 'except']))
    .option('--url <url>', 'where the host finds the sidecar (default: where it runs now, or will)')
    .addOption(agentOption())
    .option('--no-grant', 'sign nothing')
    .option('--for <duration>', 'how long the grant lasts (default: 1y)', duration)
    .action(setUp);
}

async function setUp(name: string, options: SetupOptions): Promise<void> {
  const host = HOSTS[name] as Host;
  const connection = installFile(openHome(), name);
  const file = options.file === undefined ? host.defaultFile?.() : resolve(options.file);
  if (options.except && name !== 'mcp') throw new ZonegateError('invalid_request', '--except is only for mcp');
  if (options.undo && !host.undo) throw new ZonegateError('invalid_request', `--undo is not for ${name}`);
  if (options.undo) return undo(host, connection, file);
  const target = options.print ? undefined : file;
  if (file && !host.defaultFile && !existsSync(file)) throw new ZonegateError('invalid_file', `${file} does not exist`);
  const earlier = readInstall(connection);
  const except = options.except ?? earlier?.except?.[file ?? ''] ?? [];
  // A host's whole settings may hold secrets, so only what is added is printed, where that can stand alone.
  const configure = (): Configured => configured(host, connection, host.defaultFile ? target : file, except);
  // Settings that cannot be used must fail before anything is signed.
  const { settings: before } = configure();
  const switches = switchesFor(name, host, options, earlier);
  const obstacle = wantsSandbox(host, switches) ? await whyUnconfined(host, before) : undefined;
  const confine = wantsSandbox(host, switches) && obstacle === undefined;

  await withSidecar(async (sidecar) => {
    if (options.grant && host.everyday.length > 0) await grantEveryday(sidecar, host, options);
    const access = await connect(sidecar, name, earlier, options);
    const files = [...new Set([...(earlier?.files ?? []), ...(target ? [target] : [])])];
    const exceptions = { ...earlier?.except, ...(target && { [target]: except }) };
    writeJson(connection, { ...access, ...switches, confine, undone: undefined, files, except: exceptions });
  });
  host.install?.(connection, before, target);
  // A running host may have saved its settings meanwhile.
  const { settings, outcomes } = configure();
  if (target === undefined) {
    note(`Merge this into ${file ?? "your host's settings"}:`);
    printJson(settings);
  } else {
    save(host, connection, target, settings);
    await host.activate?.(connection);
    if (host.launcher && switches.trustProjects) removeLauncher(host.launcher, connection);
    else if (host.launcher) for (const done of installLauncher(host.launcher, connection)) note(inert(done));
  }
  for (const { text } of file ? outcomes : []) note(`  ${inert(text)}`);
  if (confine) note('Commands run in the sandbox.');
  if (obstacle) note(`Commands will NOT run in the sandbox: ${trimEnd(obstacle, '.')}.\n${WITHOUT_SANDBOX}`);
  note(`Keep "zonegate serve" running. ${host.next} "zonegate doctor" tells whether the guard has checked in.`);
  const unguarded = outcomes.filter(({ ok }) => !ok).length;
  if (unguarded > 0) throw new ZonegateError('conflict', `Not guarded: ${unguarded} of ${outcomes.length} servers`);
  if (target !== undefined) for (const step of await stepsLeft(host, connection, target, switches)) note(inert(step));
}

async function stepsLeft(host: Host, connection: string, file: string, switches: Switches): Promise<string[]> {
  const disabled = host.disables?.(readSettings(file, host));
  const problems = await problemsOf(host, connection, switches).catch((error) => [messageOf(error)]);
  return [...(disabled ? [`${file} switches the guard off: ${disabled}.`] : []), ...problems];
}

function configured(host: Host, connection: string, file: string | undefined, except: string[]): Configured {
  try {
    const settings = file === undefined ? structuredClone(host.example ?? {}) : readSettings(file, host);
    return { settings, outcomes: host.configure(settings, connection, except) };
  } catch (error) {
    const why = messageOf(error).replace(`${file} is`, 'it is');
    const advice = host.defaultFile ? 'Mend it, or use --print' : 'Without --file, setup prints an entry to copy';
    throw new ZonegateError('invalid_file', `${file} was left alone: ${why}. ${advice}`);
  }
}

function save(host: Host, connection: string, file: string, settings: JsonObject): void {
  if (canonicalJson(readSettings(file, host)) === canonicalJson(settings)) {
    note(`Nothing changed in ${file}`);
    return;
  }
  noteIfMissing(connection, file);
  const original = originalText(host, connection, file, settings);
  backUp(connection, file);
  if (original === undefined) writeSettings(file, settings, host);
  else replaceFile(file, original);
  note(`Wrote ${file}`);
}

/** The token stays, since other files, and entries merged by hand, may use it. */
async function undo(host: Host, connection: string, file: string | undefined): Promise<void> {
  if (file === undefined) throw new ZonegateError('invalid_request', '--undo needs --file');
  const install = readInstall(connection);
  if (!existsSync(file) && !install?.files.includes(file))
    throw new ZonegateError('invalid_file', `${file} does not exist`);
  const settings = readSettings(file, host);
  const files = install?.files.filter((other) => other !== file) ?? [];
  if (files.length === 0) await host.uninstall?.(connection);
  host.undo?.(settings, connection);
  save(host, connection, file, settings);
  if (host.launcher && files.length === 0) removeLauncher(host.launcher, connection);
  removeEmptyMade(connection);
  const leftOver = host.leftOver?.();
  if (leftOver) note(leftOver);
  note(
    'Your grants stay until they expire. See them with "zonegate grant list", and end one with "zonegate grant revoke ID".',
  );
  if (!install) return;
  const last = host.defaultFile && files.length === 0 ? { undone: true, confine: false } : {};
  writeJson(connection, { ...install, ...last, files, except: { ...install.except, [file]: undefined } });
}

/** Keeps the token of an earlier setup while it is good, so that a running host is not cut off. */
async function connect(
  sidecar: Sidecar,
  name: string,
  earlier: Install | undefined,
  { agent, url: given }: SetupOptions,
): Promise<Omit<Install, 'files'>> {
  const usual = process.env.ZONEGATE_URL || earlier?.url || `http://127.0.0.1:${DEFAULT_PORT}`;
  const url = given ?? (sidecar.running ? sidecar.endpoint.url : usual);
  const { tokens } = await sidecar.get<{ tokens: Caller[] }>('/v1/tokens');
  const live = tokens.find(({ id, revokedAt }) => id === earlier?.tokenId && !revokedAt);
  if (earlier && live?.agent === agent) return { ...earlier, url };
  if (live) await sidecar.delete('/v1/tokens', live.id);
  const { id, token } = await sidecar.post<{ id: string; token: string }>('/v1/tokens', { scope: 'host', agent, name });
  return { url, token, tokenId: id, agent };
}

async function grantEveryday(sidecar: Sidecar, host: Host, { agent, for: lifetime }: SetupOptions): Promise<void> {
  const grants = host.everyday.map(({ tools, allow }) => ({
    tools,
    allow: canonicalRules(allow, { files: localFileSystem }),
  }));
  note(`Grants for the agent "${agent}", which --no-grant leaves out:\n${grants.map(describeTerms).join('\n')}`);
  const signer = await openSigner(sidecar);
  for (const terms of grants) {
    const grant = await signer.sign(GRANT_TYPE, { ...terms, sub: agent, exp: expiryIn(lifetime ?? duration('1y')) });
    await sidecar.post('/v1/grants', { grant });
  }
}
