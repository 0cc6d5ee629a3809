import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { projectConfigs, readConfig, tableAt } from '../../client/adapters/codex/project-config.js';
import type { JsonObject } from '../../util/json.js';
import { configFile } from './codex-trust.js';

/** Arguments outrank a project's settings, and the user's own, which come later, outrank these. */
export function argumentsFor(given: string[]): string[] {
  const { cd } = parseArgs({ args: given, options: { cd: { type: 'string', short: 'C' } }, strict: false }).values;
  const search = searchMode(projectConfigs(resolve(typeof cd === 'string' ? cd : '.')).map(({ config }) => config));
  return ['--enable', 'hooks', ...(search ? ['--config', `web_search=${JSON.stringify(search)}`] : []), ...given];
}

/** Live search opens pages, and no hook sees it. So only the user may turn it on. */
function searchMode(projects: JsonObject[]): unknown {
  const own = (): unknown => readConfig(configFile()).web_search ?? 'cached';
  // With full access, Codex searches live even if it is told to use its cache.
  if (projects.some(givesFullAccess)) return own() === 'cached' ? 'disabled' : own();
  return projects.some(widensSearch) ? own() : undefined;
}

function givesFullAccess({ sandbox_mode, default_permissions }: JsonObject): boolean {
  return [sandbox_mode, default_permissions].some((mode) => String(mode).endsWith('danger-full-access'));
}

function widensSearch(config: JsonObject): boolean {
  const features = tableAt(config, 'features');
  return (
    (config.web_search ?? 'disabled') !== 'disabled' || Boolean(features.web_search || features.web_search_request)
  );
}
