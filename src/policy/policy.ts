import type { ReadingPolicy } from '../origins/intake.js';
import type { PolicyInput } from '../schema/policy-input.js';
import type { Declarations } from '../targets/tools/declarations.js';
import { messageOf } from '../util/errors.js';
import type { Bundle } from './bundle.js';
import type { Config } from './config.js';
import { Engine, type Rules } from './engine.js';
import { localTimeIn } from './local-time.js';
import { dataOf, type Site } from './site.js';
import { badBundle } from './user-bundle.js';
import { failed, type RunnableRules, UserRules } from './user-rules.js';

/** A bundle, ready to decide. */
export interface Policy {
  /** 0 for the bundle that ships with Zonegate. */
  version: number;
  revision: string;
  config: Config;
  declarations: Declarations;
  engine: Engine;
  /** The user's rules, in the form from which another thread can load them. */
  rules: RunnableRules | undefined;
  site: Site;
  timeAt(now: number): PolicyInput['time'];
  /** Why every call is refused, if this stands in for a stored bundle that does not load. */
  fault?: string;
}

/** Throws if the user's rules do not load. */
export function loadPolicy(bundle: Bundle, version: number, site: Site): Policy {
  return policyOf(bundle, version, site, bundle.rules && loadRules(bundle.rules, bundle.declarations));
}

/** Stands in for a stored bundle that does not load. To go on without it would drop the user's rules. */
export function refusingPolicy(base: Bundle, version: number, site: Site, fault: string): Policy {
  const config: Config = { ...base.config, mode: 'enforce', roles: {} };
  return { ...policyOf({ ...base, config }, version, site, { batch: (work) => work(() => failed(fault)) }), fault };
}

export function loadRules(rules: RunnableRules, declarations?: Declarations): Rules {
  try {
    return new UserRules(rules, declarations);
  } catch (error) {
    throw badBundle(`its Wasm does not load: ${messageOf(error)}`);
  }
}

function policyOf(bundle: Bundle, version: number, site: Site, rules?: Rules): Policy {
  const { revision, config, declarations, wasm } = bundle;
  const engine = new Engine(wasm, dataOf(bundle, site), rules);
  const timeAt = localTimeIn(config.timezone);
  return { version, revision, config, declarations, engine, rules: bundle.rules, site, timeAt };
}

export function readingPolicyOf({ declarations, config }: Pick<Policy, 'declarations' | 'config'>): ReadingPolicy {
  return { declarations, words: config.words, partyIds: config.party_ids };
}
