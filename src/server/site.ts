import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Site } from '../policy/site.js';
import type { FileSystem } from '../targets/kinds/file-system.js';
import { ifValid } from '../targets/kinds/invalid-value.js';
import { parsePath } from '../targets/kinds/path.js';
import type { Home } from '../util/home.js';
import { isObject, parsedOrSame } from '../util/json.js';

/** What no call may name, besides Zonegate's home. */
export interface Protected {
  paths?: string[];
  ports?: number[];
}

const resolved = (path: string, files: FileSystem): string => parsePath(path, { files, cwd: process.cwd() }).value;

export function siteOf(home: Home, files: FileSystem, { paths = [], ports = [] }: Protected = {}): Site {
  const installed = ['bin', 'bundles', 'dist', 'node_modules', 'package.json', 'policies', 'src'].map((path) =>
    fileURLToPath(new URL(`../../${path}`, import.meta.url)),
  );
  return {
    private: [home.folder, home.keyFile, ...paths].map((path) => resolved(path, files)),
    readOnly: installed.map((path) => resolved(path, files)),
    settings: settingsWritten(home, files),
    ports,
    userHome: resolved('~', files),
  };
}

/** The files that `setup` has put a guard into, as they were spelled and where they lead. */
export function settingsWritten({ hostsFolder }: Home, files: FileSystem): string[] {
  const installs = existsSync(hostsFolder) ? readdirSync(hostsFolder).filter((name) => name.endsWith('.json')) : [];
  const paths = installs.flatMap((name): string[] => {
    const install = parsedOrSame(readFileSync(join(hostsFolder, name), 'utf8'));
    return isObject(install) && Array.isArray(install.files) ? install.files.map(String) : [];
  });
  return [...new Set(paths.flatMap((path) => [path, ifValid(() => resolved(path, files)) ?? path]))].sort();
}
