import { parseValue } from '../targets/parse.js';
import { NO_SYMLINKS } from '../targets/path.js';
import { ifValid } from '../targets/target.js';
import type { Finding } from './answers.js';
import { NOTE_SOURCE } from './exposure.js';
import { mentionsIn, traceAll } from './mentions.js';
import type { MemoryParts } from './parts.js';
import type { Authorized } from './record.js';

/** What is known, outside any session, of the destinations that the user is about to sign. */
export async function inspect(
  { store, clock }: MemoryParts,
  agent: string,
  authorized: Authorized[],
): Promise<Finding[]> {
  const destinations = authorized.flatMap(({ kind, value }) =>
    kind === 'words'
      ? mentionsIn(value, NO_SYMLINKS).filter((mention) => mention.kind === 'undeclared')
      : (ifValid(() => parseValue(kind, value, NO_SYMLINKS)) ?? []),
  );
  const traces = await traceAll(store, agent, destinations, [], clock());
  return destinations.map(({ kind, value }, n) => {
    const { origins = [], source, noted = false } = traces[n] ?? {};
    const byAgent = noted || source?.name.startsWith(NOTE_SOURCE) === true;
    return { kind: kind === 'undeclared' ? 'id' : kind, value, origins, source, byAgent };
  });
}
