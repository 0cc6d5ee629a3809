import { agentPatternSchema, nameSchema } from '../../schema/name.js';
import { parseTemplate } from '../../schema/provider.js';
import { type Person, personSchema } from '../../schema/signed.js';
import { parseOrThrow, ZonegateError } from '../../util/errors.js';
import { limits } from '../../util/limits.js';

/** What a provider says of a person. */
export type Claims = Record<string, unknown>;

/** Anyone can type another's address into a profile, so one counts only where the same answer says it was verified. */
export function believed({ email, ...others }: Claims): Claims {
  return others.email_verified === true && email !== undefined ? { ...others, email } : others;
}

export function personOf({ sub, iss, name, email }: Claims): Person {
  const ifName = (value: unknown): string | undefined => nameSchema.safeParse(value).data;
  return parseOrThrow(personSchema, { sub, iss, name: ifName(name), email: ifName(email) }, 'unauthenticated');
}

export function claimsIn(templates: string[]): string[] {
  return templates.map((template) => parseTemplate(template).claim);
}

/** The names and groups that the templates give. A value with a slash or a star could reach into another's, and gives none. */
function patternsOf(claims: Claims, templates: string[]): string[] {
  const patterns = templates.map(parseTemplate).flatMap(({ before, claim, after }) =>
    [claims[claim]]
      .flat()
      .filter((value) => typeof value === 'string' && /^[^/*]+$/.test(value))
      .map((value) => before + value + after),
  );
  return [...new Set(patterns)].filter((pattern) => agentPatternSchema.safeParse(pattern).success);
}

export function stillGives(claims: Claims | undefined, templates: string[], agents: string[]): boolean {
  const given = patternsOf(claims ?? {}, templates);
  return agents.every((pattern) => given.includes(pattern));
}

export function agentsOf(claims: Claims, templates: string[]): string[] {
  const agents = patternsOf(claims, templates);
  if (agents.length === 0) {
    const wanted = new Set(claimsIn(templates).map((claim) => (claim === 'email' ? 'verified "email"' : `"${claim}"`)));
    const why = `the provider sent no ${[...wanted].join(' or ')} that is free of "/" and "*"`;
    throw new ZonegateError('forbidden', `You have no agents here: ${why}`);
  }
  if (agents.length > limits.agentPatterns) {
    throw new ZonegateError('forbidden', `Your claims give more than ${limits.agentPatterns} agents and groups`);
  }
  return agents;
}
