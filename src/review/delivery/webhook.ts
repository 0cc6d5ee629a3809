import { createHmac } from 'node:crypto';
import { z } from 'zod';
import { ZonegateError } from '../../util/errors.js';
import { plainHttpUrl } from '../../util/http-url.js';
import { toSeconds } from '../../util/time.js';
import { announcing } from './announcements.js';
import type { Receiver } from './receiver.js';

const PREFIX = 'whsec_';
const SHORTEST_KEY = 24;
const LONGEST_KEY = 64;

/** A receiver of Standard Webhooks. While it changes its secret, each message is signed with the old one too. */
export function webhookReceiver(url: string, secret = '', oldSecret?: string): Receiver {
  const href = plainHttpUrl(url, 'The webhook needs an http or https URL with no user name or password');
  const keys = [keyOf(secret, 'ZONEGATE_WEBHOOK_SECRET')];
  if (oldSecret) keys.push(keyOf(oldSecret, 'ZONEGATE_WEBHOOK_OLD_SECRET'));
  return {
    name: 'webhook',
    url: href,
    atOnce: 8,
    pace: 1,
    ...announcing((announcement) => announcement),
    postOf({ id, payload }, { clock }) {
      const timestamp = String(toSeconds(clock()));
      const signatures = keys.map(
        (key) => `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.${payload}`).digest('base64')}`,
      );
      const headers = { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': signatures.join(' ') };
      return { headers, body: payload };
    },
  };
}

/** A secret is `whsec_` and Base64, or any other text, which is its own key. */
function keyOf(secret: string, variable: string): Buffer {
  const refuse = (why: string): never => {
    const example = `${PREFIX}$(openssl rand -base64 32)`;
    throw new ZonegateError(
      'invalid_request',
      `The webhook is signed, and $${variable} ${why}. Make one with: ${example}`,
    );
  };
  // `openssl` breaks a long secret into lines.
  const encoded = secret.startsWith(PREFIX) ? secret.slice(PREFIX.length).replace(/\s/g, '') : undefined;
  if (encoded !== undefined && !z.base64().safeParse(encoded).success) refuse(`has no Base64 after ${PREFIX}`);
  const key = encoded === undefined ? Buffer.from(secret) : Buffer.from(encoded, 'base64');
  if (key.length < SHORTEST_KEY || key.length > LONGEST_KEY)
    refuse(`holds ${key.length} bytes, not ${SHORTEST_KEY} to ${LONGEST_KEY}`);
  return key;
}
