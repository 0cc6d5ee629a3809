import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Destination } from '../../schema/target.js';
import { limits } from '../../util/limits.js';
import type { FileSystem } from './file-system.js';
import { InvalidValue, ifValid, refuseControls, refuseLongerThan } from './invalid-value.js';
import { parseUrl } from './url.js';

/** Where a path is read from. */
export interface Place {
  files: FileSystem;
  cwd?: string | undefined;
}

/** For paths that were canonical when the user signed them. A symlink made since must not move them. */
export const NO_SYMLINKS: Place = { files: { home: '/', linkTarget: () => undefined, entries: () => undefined } };

const MAX_SYMLINKS = 40;
const MAX_SEGMENTS = 256;
const PER_PROCESS = /^\/(?:proc\/(?:self|thread-self)|dev\/fd)$/;
// Three ASCII characters have another form too, such as the Kelvin sign for K.
const HAS_OTHER_FORMS = /[^\0-~]|[K;`]/;

/** The name that a segment stands for in a folder. */
type NameMatcher = (segment: string, folder: string, files: FileSystem) => string;

export function isAbsolute(path: string): boolean {
  return /^(?:\/|~\/|~$)/.test(path);
}

export function isFileUrl(text: string): boolean {
  return /^\s*file:/i.test(text);
}

/** The file that the kernel would open: absolute, with every symlink followed, dangling ones too. */
export function parsePath(spelling: string, place: Place): Destination {
  return resolvePath(spelling, place, (segment) => segment);
}

function resolvePath(spelling: string, place: Place, nameOf: NameMatcher): Destination {
  const path = isFileUrl(spelling) ? fromFileUrl(spelling) : spelling;
  refuseLongerThan(limits.pathChars, path);
  refuseControls(path);
  const absolute = makeAbsolute(path, place);
  const value = followLinks(absolute, place.files, nameOf);
  const spelled = value === absolute ? value : posix.resolve(absolute);
  return spelled === value ? { kind: 'path', value } : { kind: 'path', value, spelled };
}

function fromFileUrl(spelling: string): string {
  const { value } = parseUrl(spelling);
  try {
    return fileURLToPath(value);
  } catch {
    throw new InvalidValue('it is not the URL of a local file');
  }
}

function makeAbsolute(path: string, { files, cwd }: Place): string {
  if (path.startsWith('/')) return path;
  if (isAbsolute(path)) return files.home + path.slice(1);
  if (/^~[\w+-][^/]*(?:\/|$)/.test(path) && !/^~[^/]*\.\w+$/.test(path)) {
    throw new InvalidValue("a shell would read it as another user's home");
  }
  if (/^\s+[/~.]|^\$\{?\w+\}?\/|^[a-z][a-z0-9+.-]*:\/\//i.test(path))
    throw new InvalidValue('tools could read it as another place');
  if (cwd === undefined) throw new InvalidValue('it is relative, and the call has no cwd. Give the absolute path');
  return `${makeAbsolute(cwd, { files })}/${path}`;
}

function followLinks(absolute: string, files: FileSystem, nameOf: NameMatcher): string {
  const pending = absolute.split('/').reverse();
  if (pending.length > MAX_SEGMENTS) throw new InvalidValue(`it has more than ${MAX_SEGMENTS} segments`);
  let resolved = '';
  let followed = 0;
  for (let segment = pending.pop(); segment !== undefined; segment = pending.pop()) {
    if (segment === '' || segment === '.') continue;
    if (segment === '..') {
      resolved = resolved.slice(0, Math.max(0, resolved.lastIndexOf('/')));
      continue;
    }
    const next = `${resolved}/${nameOf(segment, resolved || '/', files)}`;
    if (PER_PROCESS.test(next)) throw new InvalidValue(`${next} is another place for each process`);
    const link = files.linkTarget(next);
    if (link === undefined) {
      resolved = next;
      continue;
    }
    if (++followed > MAX_SYMLINKS) throw new InvalidValue('its symlinks form a loop');
    if (link.startsWith('/')) resolved = '';
    pending.push(...link.split('/').reverse());
  }
  return resolved || '/';
}

function inEitherForm(spelling: string, place: Place): [Destination, ...Destination[]] {
  const exact = parsePath(spelling, place);
  const mayDiffer = HAS_OTHER_FORMS.test(`${spelling}${exact.spelled ?? ''}${exact.value}`);
  return mayDiffer ? [exact, resolvePath(spelling, place, equivalentName)] : [exact];
}

/** The entry that is the same text as `segment`, in whichever Unicode form. An exact match comes first. */
function equivalentName(segment: string, folder: string, files: FileSystem): string {
  if (!HAS_OTHER_FORMS.test(segment)) return segment;
  // A tool cannot search a folder that may not be listed either.
  const entries = ifValid(() => files.entries(folder)) ?? [];
  if (entries.includes(segment)) return segment;
  const composed = segment.normalize();
  const [name = segment, another] = entries.filter((entry) => entry.normalize() === composed);
  if (another !== undefined) throw new InvalidValue(`several names in ${folder} are Unicode forms of ${segment}`);
  return name;
}

/**
 * Every file that a tool could mean. Many tools drop `link/..` before the kernel sees it, and some, like some file
 * systems, take a name in another Unicode form for the one that exists. Either reaches another file than the kernel would.
 */
export function parsePaths(spelling: string, place: Place): Destination[] {
  const readings = inEitherForm(spelling, place);
  const [{ value: asKernel, spelled: asText = asKernel }] = readings;
  if (spelling.includes('..')) readings.push(...inEitherForm(asText, place));
  return readings.filter(({ value }, index) => readings.findIndex((other) => other.value === value) === index);
}
