import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inputSchema, jsonSchemaOf } from '../../schema/policy-input.js';
import { wordsSchema } from '../../schema/words.js';
import { parseYaml } from '../../util/yaml.js';
import { configSchema } from '../config.js';
import { PolicyFolder } from './folder.js';
import { Mistakes } from './mistakes.js';
import { Opa } from './opa.js';
import { readPacks } from './packs.js';

const POLICIES = fileURLToPath(new URL('../../../policies', import.meta.url));

/** The files of `bundles/`, by name, as `policies/` builds them. */
export function buildBase(): Record<string, string> {
  const mistakes = new Mistakes(POLICIES);
  const folder = new PolicyFolder(POLICIES, mistakes);
  const settings = folder.read('config.yaml', (text, file) =>
    parseYaml(configSchema.omit({ words: true }), text, file),
  );
  const config = { ...settings, words: folder.read('words.yaml', (text, file) => parseYaml(wordsSchema, text, file)) };
  const declarations = { ...folder.declarations(), packs: readPacks(join(POLICIES, 'packs')) };
  const sources = folder.sources(folder.files.rules.filter((name) => name.startsWith('zonegate/')));
  mistakes.throwIfAny();
  const wasm = Opa.use(sources, (opa) => opa.wasm());
  return {
    'default.json': `${JSON.stringify({ config, declarations, wasm }, null, 1)}\n`,
    'input.schema.json': jsonSchemaOf(inputSchema),
  };
}
