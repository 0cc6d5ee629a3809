import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { sha256 } from '../digest.js';
import { messageOf, parseOrThrow, ZonegateError } from '../errors.js';
import { declarationsSchema } from '../tools/declarations.js';
import { configSchema } from './config.js';

const contentSchema = z.strictObject({
  format: z.literal(1),
  config: configSchema,
  declarations: declarationsSchema,
  /** The user's own Rego, by file name. */
  rules: z.record(z.string(), z.string()),
  wasm: z.base64(),
});

export type BundleContent = z.infer<typeof contentSchema>;

/** D0, built. Its revision is the digest of its bytes. */
export interface Bundle extends BundleContent {
  revision: string;
}

export const DEFAULT_BUNDLE = new URL('../../bundles/default.json', import.meta.url);

export function readBundle(text: string): Bundle {
  let content: unknown;
  try {
    content = JSON.parse(text);
  } catch (error) {
    throw new ZonegateError('invalid_bundle', `The bundle is not JSON: ${messageOf(error)}`);
  }
  return { ...parseOrThrow(contentSchema, content, 'invalid_bundle'), revision: sha256(text) };
}

export function writeBundle(content: BundleContent): string {
  return `${JSON.stringify(content, null, 1)}\n`;
}

let shipped: Bundle | undefined;

export function defaultBundle(): Bundle {
  shipped ??= readBundle(readFileSync(DEFAULT_BUNDLE, 'utf8'));
  return shipped;
}
