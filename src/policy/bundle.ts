import { readFileSync } from 'node:fs';
import type { Declarations } from '../targets/tools/declarations.js';
import { sha256 } from '../util/digest.js';
import type { Config } from './config.js';
import type { RunnableRules } from './user-rules.js';

/** All of D0, built: the base that ships with Zonegate, with the user's bundle laid over it if there is one. */
export interface Bundle {
  revision: string;
  config: Config;
  declarations: Declarations;
  /** The base rules, in base64. */
  wasm: string;
  /** The user's rules. */
  rules?: RunnableRules | undefined;
}

export const DEFAULT_BUNDLE = new URL('../../bundles/default.json', import.meta.url);

let shipped: Bundle | undefined;

/** The base alone. It was validated when it was built, and its revision is the digest of its bytes. */
export function defaultBundle(): Bundle {
  if (!shipped) {
    const text = readFileSync(DEFAULT_BUNDLE, 'utf8');
    shipped = { ...JSON.parse(text), revision: sha256(text) } as Bundle;
  }
  return shipped;
}
