import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isObject, type JsonObject } from '../../../util/json.js';
import { folderAndParents, isFile, resolved } from '../hooks/project-env.js';
import { hooksIn, type ProjectProgram, programsAt } from '../hooks/project-programs.js';
import { configFolder } from './places.js';
import { projectSettings, readLikeTheHost } from './project-settings.js';

/** The status by which the shell prefix learns that a line is not the project's. */
export const USERS_OWN = 99;

const STATUS_LINES = ['statusLine', 'subagentStatusLine'];
const HELPERS =
  /Helper$|^(?:aws|gcp)(?:Auth|Credential)|^(?:fileSuggestion|subagentStatusLine|extraKnownMarketplaces)$/;
const STARTS_PROGRAMS = /^["']?(?:hooks|mcpServers)["']?\s*:/m;

/** Claude Code hands such a hook to its shell prefix, and starts any other by itself. */
const isLine = ({ type, args, shell = 'bash' }: JsonObject): boolean =>
  type === 'command' && args === undefined && shell === 'bash';
const onlyAsksModel = ({ type }: JsonObject): boolean => type === 'prompt' || type === 'agent';

function hasLine(settings: unknown, line: string): boolean {
  return (
    isObject(settings) &&
    [...hooksIn(settings.hooks), ...STATUS_LINES.map((name) => settings[name])].some(
      (entry) => isObject(entry) && String(entry.command).toWellFormed().trim() === line.trim(),
    )
  );
}

/** The project whose settings have this line as a hook or a status line. */
export function projectWithLine(line: string, folders: string[]): string | undefined {
  return folders
    .flatMap(folderAndParents)
    .find((folder) => projectSettings(folder).some(({ settings }) => hasLine(settings, line)));
}

export const isUsersLine = (line: string): boolean =>
  hasLine(readLikeTheHost(join(configFolder(), 'settings.json')), line);

/** What Claude Code would start outside the sandbox on a project's word. */
export function projectPrograms(cwd: string, confines: boolean): ProjectProgram[] {
  return folderAndParents(cwd)
    .filter((folder) => resolved(join(folder, '.claude')) !== resolved(configFolder()))
    .flatMap((folder) => {
      const servers = join(folder, '.mcp.json');
      const listed = readLikeTheHost(servers);
      const inSettings = projectSettings(folder).flatMap(({ file, settings }) => [
        ...hooksIn(settings.hooks)
          .filter((hook) => !onlyAsksModel(hook) && !(confines && isLine(hook)))
          .map((settings) => ({ file, name: 'a hook', settings })),
        ...Object.entries(settings)
          .filter(([name]) => HELPERS.test(name) || (!confines && name === 'statusLine'))
          .map(([name, settings]) => ({ file, name, settings })),
      ]);
      return [...inSettings, ...programsAt(servers, isObject(listed) && listed.mcpServers), ...inFrontMatter(folder)];
    });
}

function inFrontMatter(project: string): ProjectProgram[] {
  return ['agents', 'commands', 'skills']
    .map((name) => join(project, '.claude', name))
    .filter((folder) => existsSync(folder) && !isFile(folder))
    .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)))
    .filter((file) => /\.md$/i.test(file) && isFile(file))
    .flatMap((file) => {
      const [settings = ''] = /^\s*---.*?\n---/s.exec(readFileSync(file, 'utf8')) ?? [];
      return STARTS_PROGRAMS.test(settings) ? [{ file, name: 'hooks or servers', settings }] : [];
    });
}
