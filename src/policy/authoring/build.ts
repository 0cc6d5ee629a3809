import { ZonegateError } from '../../util/errors.js';
import { canonicalJson } from '../../util/json.js';
import { parseYaml } from '../../util/yaml.js';
import { type ConfigChanges, configChangesSchema } from '../config.js';
import { type CompiledRules, seal, type UserBundle } from '../user-bundle.js';
import { PolicyFolder } from './folder.js';
import { Mistakes } from './mistakes.js';
import { unknownObservedRules } from './observed-rules.js';
import { NoOpa, type Sources } from './opa.js';
import { compileRules } from './rules.js';

export interface BuildOptions {
  /** Asked only where there is no `opa`. The Wasm of a bundle with the very same Rego then serves. */
  earlier?: () => Promise<UserBundle[]>;
  /** Reads more of the folder, so that those mistakes are reported with the rest. */
  inspect?: (folder: PolicyFolder) => void;
}

/** Builds the user's bundle from a folder. If it has mistakes, the error lists them all. */
export async function buildBundle(path: string, { earlier, inspect }: BuildOptions = {}): Promise<UserBundle> {
  const mistakes = new Mistakes(path);
  const folder = new PolicyFolder(path, mistakes);
  const { files } = folder;
  if (Object.values(files).flat().length === 0) {
    throw new ZonegateError('invalid_file', `${path} holds no policy. Start one with: zonegate policy init DIR`);
  }
  const [configFile, ...extraConfigs] = files.config;
  for (const file of [...files.misplaced, ...extraConfigs]) {
    const message =
      'nothing reads this file. Declarations go in tools/, scenarios in scenarios/, settings in config.yaml';
    mistakes.add({ file, line: 1, message });
  }
  const declarations = folder.declarations();
  inspect?.(folder);
  const sources = folder.sources(files.rules);
  const config = configFile ? folder.read(configFile, (text, file) => parseConfig(text, file, sources)) : {};
  const rules = await rulesOf(sources, mistakes, earlier);
  mistakes.throwIfAny();
  return seal({ format: 1, config: config ?? {}, declarations, rules });
}

function parseConfig(text: string, file: string, sources: Sources): ConfigChanges {
  const schema = configChangesSchema.superRefine((config, context) => {
    for (const message of unknownObservedRules(config, sources))
      context.addIssue({ code: 'custom', path: ['observe', 'rules'], message });
  });
  return parseYaml(schema, text, file);
}

async function rulesOf(
  sources: Sources,
  mistakes: Mistakes,
  earlier: BuildOptions['earlier'],
): Promise<CompiledRules | undefined> {
  if (Object.keys(sources).length === 0) return undefined;
  try {
    return compileRules(sources, mistakes);
  } catch (error) {
    if (!(error instanceof NoOpa)) throw error;
    mistakes.throwIfAny();
    const built = ((await earlier?.()) ?? []).map(({ content }) => content.rules);
    const same = built.find((rules) => canonicalJson(rules?.sources) === canonicalJson(sources));
    if (same) return same;
    throw error;
  }
}
