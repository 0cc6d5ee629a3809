import { ZonegateError } from '../errors.js';
import { namedIn, resolvePaths } from '../provenance/named.js';
import { phrasesIn } from '../provenance/phrases.js';
import { hasCommonExtension } from '../targets/file-extensions.js';
import { findLinks } from '../targets/link.js';
import { namesOf } from '../targets/names.js';
import { parseValue } from '../targets/parse.js';
import type { Place } from '../targets/path.js';
import { InvalidValue, ifValid } from '../targets/target.js';
import { readable } from '../targets/text.js';
import type { Authorized } from './record.js';

/** All that `text` names, for the user to look over and sign. */
export function destinationsIn(original: string, place: Place): Authorized[] {
  const text = readable(original);
  const sites = new Set([...findLinks(text)].map((link) => link.text).filter((link) => !hasCommonExtension(link)));
  const { destinations, paths } = namedIn(text, false);
  const named = [
    ...destinations,
    ...resolvePaths(
      paths.filter((path) => !sites.has(path)),
      place,
    ),
  ]
    .flatMap(({ kind, value }) =>
      kind === 'link' || kind === 'command' || kind === 'undeclared' ? [] : [{ kind, value }],
    )
    .filter(({ kind, value }) => ifValid(() => parseValue(kind, value, place)));
  const distinct = new Map(named.map((destination) => [`${destination.kind} ${destination.value}`, destination]));
  return [...distinct.values(), { kind: 'words', value: original }];
}

/** The names to which a signed record gives the origin `trusted`. */
export function namesAuthorizedBy(destinations: Authorized[], place: Place): string[] {
  return destinations.flatMap(({ kind, value }, index) => {
    try {
      return kind === 'words' ? [...phrasesIn(readable(value))] : parseValue(kind, value, place).flatMap(namesOf);
    } catch (error) {
      if (!(error instanceof InvalidValue)) throw error;
      throw new ZonegateError('invalid_request', `destinations[${index}]: ${error.message}`);
    }
  });
}
