import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { projectConfigs, readConfig, tableAt } from '../../client/adapters/codex/project-config.js';
import { hooksAt, type ProjectProgram, programsAt } from '../../client/adapters/hooks/project-programs.js';
import type { JsonObject } from '../../util/json.js';
import { configFile } from './codex-trust.js';
import { readSettings } from './settings-file.js';

/** Arguments outrank a project's settings, and the user's own, which come later, outrank these. */
export function argumentsFor(given: string[]): string[] {
  const search = searchMode(configsFor(given).map(({ config }) => config));
  return ['--enable', 'hooks', ...(search ? ['--config', `web_search=${JSON.stringify(search)}`] : []), ...given];
}

export function projectPrograms(given: string[]): ProjectProgram[] {
  return configsFor(given).flatMap(({ project, file, config }) => {
    const hooksFile = join(project, '.codex/hooks.json');
    const hooks = [...hooksAt(file, config.hooks), ...hooksAt(hooksFile, readSettings(hooksFile).hooks)];
    const notify = config.notify ? [{ file, name: 'notify', settings: config.notify }] : [];
    return [...hooks, ...notify, ...programsAt(file, config.mcp_servers)];
  });
}

function configsFor(given: string[]): ReturnType<typeof projectConfigs> {
  const { cd } = parseArgs({ args: given, options: { cd: { type: 'string', short: 'C' } }, strict: false }).values;
  return projectConfigs(resolve(typeof cd === 'string' ? cd : '.'));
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
