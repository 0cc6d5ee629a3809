import { z } from 'zod';
import { limits } from '../util/limits.js';
import { nameSchema } from './name.js';
import { secondsSchema, signedClaimsSchema } from './signed.js';

export const PROVIDER_TYPE = 'zonegate-provider+jwt';

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

/** A browser makes keys only on such a page, and a provider's word counts only over such a connection. */
const secureUrl = z.string().refine((text) => {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || url.username || url.password || url.search || url.hash) return false;
  return url.protocol === 'https:' || (url.protocol === 'http:' && LOOPBACK.includes(url.hostname));
}, 'give a plain https URL, or an http one on loopback');

const TEMPLATE = /^([^{}*]*)\{([^{}]+)\}(\/[^{}*]*\*?)?$/;

/** The parts of `people/{email}/*`. */
export function parseTemplate(template: string): { before: string; claim: string; after: string } {
  const [, before = '', claim = '', after = ''] = TEMPLATE.exec(template) ?? [];
  return { before, claim, after };
}

/** Otherwise someone whose user name is `teams` would get every agent under `teams/`. */
function areApart(templates: string[]): boolean {
  const all = templates.map(parseTemplate);
  return all.every((a) =>
    all.every((b) => !a.before.startsWith(b.before) || (a.before === b.before && a.claim === b.claim)),
  );
}

/** Where people sign in, and which agents are theirs. */
export const providerTermsSchema = z.strictObject({
  issuer: secureUrl,
  clientId: nameSchema,
  url: secureUrl
    .refine((text) => URL.canParse(text) && new URL(text).pathname === '/', 'give it with no path')
    .describe('The sidecar, as browsers reach it'),
  scopes: z.array(z.string().regex(/^[!#-[\]-~]+$/, 'a scope is one word')).default(['email', 'profile']),
  agents: z
    .array(nameSchema.regex(TEMPLATE, 'give one {claim}, with nothing or a "/" after it, as in people/{email}/*'))
    .min(1)
    .max(limits.agentPatterns)
    .refine(areApart, 'two claims could give the same agent. Start each with its own text, as in people/ and teams/'),
});
export type ProviderTerms = z.infer<typeof providerTermsSchema>;

export const providerClaimsSchema = signedClaimsSchema.extend({ ...providerTermsSchema.shape, exp: secondsSchema });

export const providerInfoSchema = providerTermsSchema.extend({
  id: z.string(),
  signer: z.string().describe('The key that named it'),
});
export type ProviderInfo = z.infer<typeof providerInfoSchema>;
