import { z } from 'zod';
import { limits } from '../util/limits.js';

/** The name of an agent, session, tool, call, role or source. */
export const nameSchema = z
  .string()
  .min(1)
  .max(limits.nameChars)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'must not hold control characters');

export const DEFAULT_AGENT = 'default';
