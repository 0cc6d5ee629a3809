import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Command, type OptionValues } from 'commander';
import { ZonegateError } from '../../util/errors.js';
import type { Home } from '../../util/home.js';
import { register as registerServe } from '../commands/serve.js';
import { readSettings } from '../hosts/settings-file.js';

/** What the service starts `serve` with. It may hold secrets, so it is kept in the home. */
export interface ServiceSettings {
  options: OptionValues;
  env: Record<string, string | undefined>;
}

// What the sidecar reads besides its options. A passphrase or a client's token is not among them.
const VARIABLES =
  /^(?:ZONEGATE_(?:WEBHOOK_(?:OLD_)?SECRET|SLACK_URL|OTLP_HEADERS|POLICY_TOKEN|OIDC_CLIENT_SECRET|KEY)|PG[A-Z]+|SSL_CERT_FILE)$/;
const NAMES_A_FILE = /_(?:KEY|FILE)$|^PG(?:PASSFILE|SSL(?:ROOTCERT|CRL|CERT|KEY))$/;

export const settingsFile = ({ folder }: Home): string => join(folder, 'service.json');

/** The settings that `zonegate serve FLAGS` would have here. Paths are made absolute, since a service starts elsewhere. */
export function settingsFor(flags: string[]): ServiceSettings {
  const program = new Command('zonegate').exitOverride();
  registerServe(program);
  const serve = (program.commands[0] as Command).action(() => {}).parse(flags, { from: 'user' });
  const { socket, protect, ...options } = serve.opts<{ socket?: string; protect?: string[] }>();
  const variables = Object.entries(process.env)
    .filter(([name, value]) => VARIABLES.test(name) && value)
    .map(([name, value = '']) => [name, NAMES_A_FILE.test(name) && value !== 'system' ? resolve(value) : value]);
  return {
    options: { ...options, socket: socket && resolve(socket), protect: protect?.map((path) => resolve(path)) },
    env: Object.fromEntries(variables),
  };
}

export function savedSettings(home: Home): ServiceSettings {
  const file = settingsFile(home);
  // With its defaults the sidecar could open another store, or protect fewer paths.
  if (!existsSync(file)) throw new ZonegateError('invalid_file', `${file} is missing. Run: zonegate service install`);
  return readSettings(file) as unknown as ServiceSettings;
}
