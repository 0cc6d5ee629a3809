import type { BundleContent } from '../user-bundle.js';

/** What is wrong with `observe.rules`. A misspelt code would leave its rule enforced. */
export function unknownObservedRules(config: BundleContent['config'], sources: Record<string, string> = {}): string[] {
  const rego = Object.values(sources).join('\n');
  return (config.observe?.rules ?? [])
    .filter((code) => !rego.includes(JSON.stringify(code)) && !rego.includes(`\`${code}\``))
    .map((code) => `your Rego has no code ${JSON.stringify(code)}. Only your own rules can be observed one by one`);
}
