import { requestJson } from '../../src/client/transport.js';

let calls = 0;

/** A function that checks a fresh call at a sidecar, and gives its decision or the code of its error. */
export function deciderAt(url, token) {
  return (tool, args = {}, more = {}) =>
    requestJson({ url, token, timeout: 20_000 }, 'POST', '/v1/check', {
      session: 's',
      call: `c${calls++}`,
      tool,
      args,
      ...more,
    }).then(
      ({ decision }) => decision,
      ({ code }) => code,
    );
}
