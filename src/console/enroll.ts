import { isPerson } from './api.js';
import { type Child, command, h } from './dom.js';
import type { BrowserKey } from './key.js';

/** How a browser that cannot sign yet comes to. A person's key is bound by signing in. */
export function enrollment(key: BrowserKey | undefined): Child {
  if (!key || key.signer || isPerson()) return undefined;
  return [
    h('p', {}, 'To sign in this browser, enroll its key once, in your terminal:'),
    command(`zonegate console --enroll ${key.point}`),
  ];
}
