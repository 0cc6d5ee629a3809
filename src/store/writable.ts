import { randomBytes } from 'node:crypto';
import { SECOND } from '../util/time.js';
import { changeSetting } from './settings.js';
import type { Store } from './store.js';

/** More than a check writes, so that a disk with room for this has room for that. */
const PROBE_BYTES = 64 * 1024;

/** Gives a test that rejects unless the store takes a write. However often it is called, it writes once a second. */
export function writeProbe(store: Store): () => Promise<unknown> {
  let last = { at: -Infinity, outcome: Promise.resolve<unknown>(undefined) };
  return () => {
    if (performance.now() - last.at >= SECOND) {
      const outcome = store.write(changeSetting('write_probe', randomBytes(PROBE_BYTES).toString('base64')));
      last = { at: performance.now(), outcome };
    }
    return last.outcome;
  };
}
