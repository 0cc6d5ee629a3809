import { decodeJwt } from 'jose';
import { z } from 'zod';
import { declarationsSchema, mergeDeclarations } from '../targets/tools/declarations.js';
import { sha256 } from '../util/digest.js';
import { messageOf, parseOrThrow, ZonegateError } from '../util/errors.js';
import { isObject, type JsonObject } from '../util/json.js';
import { argumentUsesSchema } from './argument-uses.js';
import type { Bundle } from './bundle.js';
import { changeConfig, configChangesSchema } from './config.js';

export const BUNDLE_TYPE = 'zonegate-bundle+jwt';
export const MAX_BUNDLE_BYTES = 16 * 1024 * 1024;

const rulesSchema = z.strictObject({
  /** By file name. They are kept for people to read: only `wasm` runs. */
  sources: z.record(z.string(), z.string()),
  wasm: z.base64(),
  arguments: argumentUsesSchema.optional(),
});
export type CompiledRules = z.infer<typeof rulesSchema>;

// Stores hold this format for good. A release may add optional fields to it, and may not change any.
const contentSchema = z.strictObject({
  format: z.literal(1, 'this release of Zonegate reads only format 1'),
  config: configChangesSchema,
  declarations: declarationsSchema,
  rules: rulesSchema.optional(),
});
export type BundleContent = z.infer<typeof contentSchema>;

/** What `zonegate policy build` makes. It holds only the user's own part of D0, and so fits any later base. */
export interface UserBundle {
  content: BundleContent;
  /** The content as it was built, which a later release may parse into something more. */
  built: JsonObject;
  /** Of `built` as compact JSON, so that line ends and indentation do not matter. It is what gets signed. */
  digest: string;
  signature?: string | undefined;
}

export function seal(content: BundleContent): UserBundle {
  return { content, built: content, digest: sha256(JSON.stringify(content)) };
}

/** Version 0: it changes nothing. */
export const EMPTY_BUNDLE = seal({ format: 1, config: {}, declarations: { tools: {}, programs: {} } });

/** The form of a bundle in a file and in the API. */
export function bundleJson({ built, digest, signature }: UserBundle): JsonObject {
  return { digest, signature, ...built };
}

export function badBundle(why: string): ZonegateError {
  return new ZonegateError('invalid_bundle', `The bundle is refused: ${why}`);
}

export function bundleFromJson(json: unknown): UserBundle {
  if (!isObject(json) || typeof json.digest !== 'string') throw badBundle('"zonegate policy build" did not make it');
  const { digest, signature, ...built } = json;
  const content = parseOrThrow(contentSchema, built, 'invalid_bundle');
  if (digest !== sha256(JSON.stringify(built))) throw badBundle('it was altered after it was built');
  return { content, built, digest, signature: typeof signature === 'string' ? signature : undefined };
}

export function bundleFromText(text: string): UserBundle {
  try {
    return bundleFromJson(JSON.parse(text));
  } catch (error) {
    throw error instanceof SyntaxError ? badBundle(`it is not JSON: ${messageOf(error)}`) : error;
  }
}

/** What a bundle's signature claims. Nothing here has been verified. */
export function claimedBy({ signature = '' }: UserBundle): { audiences: unknown[]; version: number } {
  try {
    const { aud, version } = decodeJwt(signature);
    return { audiences: [aud].flat(), version: Number(version) || 0 };
  } catch {
    return { audiences: [], version: 0 };
  }
}

/** Names all that decides: the base, and the user's bundle. */
export function revisionOf(base: Bundle, digest: string): string {
  return digest === EMPTY_BUNDLE.digest ? base.revision : sha256(base.revision + digest);
}

export function layOver(base: Bundle, { content, digest }: UserBundle): Bundle {
  return {
    revision: revisionOf(base, digest),
    config: changeConfig(base.config, content.config),
    declarations: mergeDeclarations(base.declarations, content.declarations),
    wasm: base.wasm,
    rules: content.rules,
  };
}
