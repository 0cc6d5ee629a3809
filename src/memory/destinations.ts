import { namedIn, resolvePaths } from '../origins/named.js';
import { phrasesIn } from '../origins/phrases.js';
import { stancesOf } from '../origins/words/forbidding.js';
import { vocabularyOf } from '../origins/words/vocabulary.js';
import { defaultBundle } from '../policy/bundle.js';
import type { Authorized } from '../schema/memory-record.js';
import { hasCommonExtension } from '../targets/kinds/file-extensions.js';
import { InvalidValue, ifValid } from '../targets/kinds/invalid-value.js';
import { findLinks } from '../targets/kinds/link.js';
import { parseValue } from '../targets/kinds/parse.js';
import type { Place } from '../targets/kinds/path.js';
import { readable } from '../targets/kinds/text.js';
import { namesOf } from '../targets/names.js';
import { ZonegateError } from '../util/errors.js';

/** All that `text` names and does not forbid, for the user to look over and sign. */
export function destinationsIn(original: string, place: Place): Authorized[] {
  const {
    permitted: text,
    spared,
    forbidden,
  } = stancesOf(readable(original), vocabularyOf(defaultBundle().config.words));
  const sites = new Set([...findLinks(text)].map((link) => link.text).filter((link) => !hasCommonExtension(link)));
  const { destinations, frontPages, paths } = namedIn(text, false);
  const named = [
    // Digits with no country code are as likely an account or an order, and `words` covers those.
    ...destinations.filter(({ kind, value }) => kind !== 'id:phone' || value.startsWith('+')),
    ...frontPages,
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
  const words = forbidden || spared ? text.trim() : original;
  return [...distinct.values(), ...(words ? [{ kind: 'words' as const, value: words }] : [])];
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
