import { z } from 'zod';
import type { App } from '../app.js';
import { limits } from '../limits.js';
import { cluesOf } from '../provenance/clues.js';
import { Evidence, isVouched } from '../provenance/evidence.js';
import type { SessionName } from '../provenance/sessions.js';
import { sourceSchema } from '../provenance/source.js';
import { targetsOf } from '../targets/extract.js';
import { NO_SYMLINKS } from '../targets/path.js';

export const untrustedLinkSchema = z.object({ link: z.string(), source: sourceSchema });
export type UntrustedLink = z.infer<typeof untrustedLinkSchema>;

/** The links in `text` that only D2 has seen, each with its source. */
export async function untrustedLinksIn(
  { store, sessions, clock }: App,
  name: SessionName,
  text: string,
): Promise<UntrustedLink[]> {
  const links = targetsOf('text', text, { param: 'text', effect: 'send' }, NO_SYMLINKS)
    .slice(0, limits.bareHostsPerCall)
    .map((target) => ({ target, clues: cluesOf(target, 'send') }));
  if (links.length === 0) return [];
  const lineage = await sessions.lineageOf(name);
  const evidence = new Evidence(name.agent);
  for (const { clues } of links) evidence.want(clues, lineage);
  evidence.learn(...(await store.read(evidence.queries(clock()))));
  return links.flatMap(({ target, clues }) => {
    if (target.bareHost && !evidence.isLinkedTo(clues)) return [];
    const { origins, source } = evidence.trace(clues, lineage);
    return source && !isVouched(origins) && !origins.includes('earlier') ? [{ link: target.value, source }] : [];
  });
}
