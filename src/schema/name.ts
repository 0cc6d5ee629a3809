import { z } from 'zod';
import { limits } from '../util/limits.js';

/** The name of an agent, session, tool, call, role or source. */
export const nameSchema = z
  .string()
  .min(1)
  .max(limits.nameChars)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'must not hold control characters');

/** An agent's name, or a group of agents such as `ann/*`. */
export const agentPatternSchema = nameSchema.regex(/^[^*]*\*?$/, 'a "*" may stand only at the end');

export const agentPatternsSchema = z.array(agentPatternSchema).min(1).max(limits.agentPatterns);

export const DEFAULT_AGENT = 'default';
