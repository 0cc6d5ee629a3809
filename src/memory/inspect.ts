import { lineageOf } from '../origins/lineages.js';
import { findOrigins } from '../origins/lookup.js';
import type { DestinationFinding } from '../schema/memory-answers.js';
import type { Authorized } from '../schema/memory-record.js';
import { ifValid } from '../targets/kinds/invalid-value.js';
import { parseValue } from '../targets/kinds/parse.js';
import { NO_SYMLINKS } from '../targets/kinds/path.js';
import { NOTE_SOURCE } from './exposure.js';
import { asRead, mentionsIn } from './mentions.js';
import type { MemoryParts } from './parts.js';

/** What is known, outside any session, of the destinations that the user is about to sign. */
export async function inspectDestinations(
  parts: MemoryParts,
  agent: string,
  authorized: Authorized[],
): Promise<DestinationFinding[]> {
  const destinations = authorized.flatMap(({ kind, value }) =>
    kind === 'words'
      ? mentionsIn(value, NO_SYMLINKS).filter((mention) => mention.kind === 'undeclared')
      : (ifValid(() => parseValue(kind, value, NO_SYMLINKS)) ?? []),
  );
  const traces = await findOrigins(parts, agent, destinations.map(asRead), lineageOf(agent, [], ''));
  return destinations.map(({ kind, value }, n) => {
    const { origins = [], source, noted = false } = traces[n] ?? {};
    const byAgent = noted || source?.name.startsWith(NOTE_SOURCE) === true;
    return { kind: kind === 'undeclared' ? 'id' : kind, value, origins, source, byAgent };
  });
}
