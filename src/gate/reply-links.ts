import { findOrigins } from '../origins/lookup.js';
import type { SessionName } from '../origins/sessions.js';
import { assess } from '../policy/assessment.js';
import type { UntrustedLink } from '../schema/event.js';
import { targetsOf } from '../targets/extract.js';
import { NO_SYMLINKS } from '../targets/kinds/path.js';
import { limits } from '../util/limits.js';
import type { GateParts } from './parts.js';
/** The links in `text` that only D2 has seen, each with its source. */
export async function untrustedLinksIn(parts: GateParts, name: SessionName, text: string): Promise<UntrustedLink[]> {
  const links = targetsOf('text', text, { param: 'text', effect: 'send' }, NO_SYMLINKS).slice(
    0,
    limits.tentativeTargetsPerCall,
  );
  if (links.length === 0) return [];

  const found = await findOrigins(parts, name.agent, links, await parts.lineages.read(name));
  const sourced = links.flatMap((link, index) => (found[index]?.source ? [{ ...link, ...found[index] }] : []));
  const { targets } = assess({ targets: sourced });
  return sourced.flatMap(({ value, source }, index) =>
    source && targets[index]?.only_in_d2 ? [{ link: value, source }] : [],
  );
}
