import { existsSync, statSync } from 'node:fs';
import type { BuildOptions } from '../policy/authoring/build.js';
import { bundleFromBytes, toOpaBundle } from '../policy/opa-bundle.js';
import { bundleFromJson, bundleJson, EMPTY_BUNDLE, type UserBundle } from '../policy/user-bundle.js';
import type { PolicyStatus } from '../server/http/routes/policy.js';
import { messageOf, ZonegateError } from '../util/errors.js';
import { openHome } from '../util/home.js';
import { replaceFile } from '../util/replace-file.js';
import { readBytes } from '../util/text-file.js';
import { type Sidecar, withSidecar } from './sidecar.js';

const STORED = /^(?:\d+|active)$/;

/** The bundle that a user means by a file, a policy folder, a version number or "active". */
export async function bundleNamed(name: string, sidecar?: Sidecar): Promise<UserBundle> {
  if (STORED.test(name)) return sidecar ? storedBundle(sidecar, name) : withSidecar((own) => storedBundle(own, name));
  if (statSync(name, { throwIfNoEntry: false })?.isDirectory()) return buildFolder(name, {}, sidecar);
  const bytes = readBytes(name);
  try {
    return bundleFromBytes(bytes);
  } catch (error) {
    throw new ZonegateError('invalid_bundle', `${name}: ${messageOf(error)}`);
  }
}

async function storedBundle(sidecar: Sidecar, name: string): Promise<UserBundle> {
  const version = name === 'active' ? (await sidecar.get<PolicyStatus>('/v1/policy')).version : name;
  return bundleFromJson(await sidecar.get(`/v1/policy/versions/${version}`));
}

/** The active bundle. Where there is no store yet, it starts none. */
export async function activeBundle(sidecar?: Sidecar): Promise<UserBundle> {
  const { ZONEGATE_ADMIN_TOKEN, ZONEGATE_DATABASE_URL } = process.env;
  if (sidecar || ZONEGATE_ADMIN_TOKEN || ZONEGATE_DATABASE_URL) return bundleNamed('active', sidecar);
  const { database, serverFile } = openHome();
  return existsSync(database) || existsSync(serverFile) ? bundleNamed('active') : EMPTY_BUNDLE;
}

/** The bundle in `file`, if there is one. */
export function bundleIfAny(file: string | undefined): UserBundle | undefined {
  try {
    return file && statSync(file).isFile() ? bundleFromBytes(readBytes(file)) : undefined;
  } catch {
    return undefined;
  }
}

/** Without `opa`, unchanged Rego keeps the Wasm that it has in the file `out` or in the active bundle. */
export async function buildFolder(
  folder: string,
  { out, inspect }: { out?: string; inspect?: BuildOptions['inspect'] },
  sidecar?: Sidecar,
): Promise<UserBundle> {
  const { buildBundle } = await import('../policy/authoring/build.js');
  const earlier = async () => [bundleIfAny(out) ?? [], await activeBundle(sidecar).catch(() => [])].flat();
  return buildBundle(folder, { earlier, inspect });
}

/** A name that ends in `.json` gets the form that the API takes. */
export function writeBundle(file: string, bundle: UserBundle): void {
  replaceFile(file, /\.json$/i.test(file) ? `${JSON.stringify(bundleJson(bundle), null, 1)}\n` : toOpaBundle(bundle));
}
