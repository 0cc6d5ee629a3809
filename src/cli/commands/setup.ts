import { copyFileSync, existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Argument, type Command } from 'commander';
import { DEFAULT_PORT } from '../../client/transport.js';
import { canonicalRules } from '../../grants/rules.js';
import { GRANT_TYPE } from '../../schema/grant.js';
import type { Caller } from '../../schema/token.js';
import { localFileSystem } from '../../targets/kinds/file-system.js';
import { messageOf, ZonegateError } from '../../util/errors.js';
import { openHome } from '../../util/home.js';
import type { JsonObject } from '../../util/json.js';
import { describeTerms } from '../describe.js';
import { type Host, readSettings, writeJson } from '../hosts/host.js';
import { HOSTS, type Install, installFile, readInstall } from '../hosts/installs.js';
import { agentOption, duration, expiryIn } from '../options.js';
import { inert, note, printJson } from '../output.js';
import { type Sidecar, withSidecar } from '../sidecar.js';
import { openSigner } from '../signer.js';

interface SetupOptions {
  file?: string;
  print?: boolean;
  url?: string;
  agent: string;
  grant: boolean;
  for?: number;
}

export function register(program: Command): void {
  program
    .command('setup')
    .description('put Zonegate in front of a host: a token, its settings, and a grant for its harmless tools')
    .addArgument(new Argument('<host>').choices(Object.keys(HOSTS)))
    .option('--file <file>', "the host's settings (default: its usual place; mcp has none, and prints)")
    .option('--print', 'print the settings to merge by hand, and write none')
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
  const target = options.print ? undefined : file;
  if (file && !host.defaultFile && !existsSync(file)) throw new ZonegateError('invalid_file', `${file} does not exist`);
  // A host's whole settings may hold secrets, so only what is added is printed, where that can stand alone.
  const settings = configured(host, connection, host.defaultFile ? target : file);

  await withSidecar(async (sidecar) => {
    if (options.grant && host.everyday.length > 0) await grantEveryday(sidecar, host, options);
    const install = await connect(sidecar, name, readInstall(connection), options);
    writeJson(connection, { ...install, files: [...new Set([...install.files, ...(target ? [target] : [])])] });
  });
  host.install?.(connection);
  if (target === undefined) {
    note(`Merge this into ${file ?? "your host's settings"}:`);
    printJson(settings);
  } else {
    if (existsSync(target)) copyFileSync(target, `${connection}.${Date.now()}.backup`);
    writeJson(target, settings);
    note(`Wrote ${target}`);
  }
  note(`Keep "zonegate serve" running. ${host.next} "zonegate doctor" tells whether the guard has checked in.`);
}

function configured(host: Host, connection: string, file: string | undefined): JsonObject {
  try {
    const settings = file === undefined ? {} : readSettings(file);
    host.configure(settings, connection, (message) => note(inert(message)));
    return settings;
  } catch (error) {
    const why = messageOf(error).replace(`${file} is`, 'it is');
    throw new ZonegateError('invalid_file', `${file} was left alone: ${why}. Mend it, or use --print`);
  }
}

/** Keeps the token of an earlier setup while it is good, so that a running host is not cut off. */
async function connect(
  sidecar: Sidecar,
  name: string,
  earlier: Install | undefined,
  { agent, url: given }: SetupOptions,
): Promise<Install> {
  const usual = process.env.ZONEGATE_URL || earlier?.url || `http://127.0.0.1:${DEFAULT_PORT}`;
  const url = given ?? (sidecar.running ? sidecar.endpoint.url : usual);
  const { tokens } = await sidecar.get<{ tokens: Caller[] }>('/v1/tokens');
  const live = tokens.find(({ id, revokedAt }) => id === earlier?.tokenId && !revokedAt);
  if (earlier && live?.agent === agent) return { ...earlier, url };
  if (live) await sidecar.delete('/v1/tokens', live.id);
  const { id, token } = await sidecar.post<{ id: string; token: string }>('/v1/tokens', { scope: 'host', agent, name });
  return { url, token, tokenId: id, agent, files: earlier?.files ?? [] };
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
