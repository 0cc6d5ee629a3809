import type { Target } from '../schema/target.js';
import type { Query } from '../store/query.js';
import { nameOf } from '../targets/names.js';
import { DELEGATED, noteUse } from './evidence.js';
import { hasTrustedOrigin } from './lookup.js';

/**
 * What to remember of targets that a call was let through to. A path that the agent named and wrote stays its
 * own. Anything else that passed without the user's word can never come back as trusted.
 */
export function recordUses(agent: string, targets: (Target & { origins: string[] })[]): Query[] {
  const written: string[] = [];
  const delegated: string[] = [];
  for (const target of targets) {
    const { kind, effect, origins } = target;
    if (kind === 'command' || kind === 'link' || kind === 'undeclared' || hasTrustedOrigin(origins)) continue;
    if (kind !== 'path' || !origins.includes('agent')) delegated.push(nameOf(target));
    else if (effect !== 'read') (effect === 'write' || target.guessed ? written : delegated).push(nameOf(target));
  }
  return [...noteUse(agent, written, 'agent'), ...noteUse(agent, delegated, DELEGATED)];
}
