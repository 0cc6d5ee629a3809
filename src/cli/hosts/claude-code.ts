import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { claudeCodeHooks } from '../../client/adapters/claude-code/events.js';
import { configFolder, launcherFile } from '../../client/adapters/claude-code/places.js';
import { projectPrograms, USERS_OWN } from '../../client/adapters/claude-code/project-programs.js';
import { whyProjectEscapes } from '../../client/adapters/claude-code/project-settings.js';
import { readChoices } from '../../client/adapters/hooks/choices.js';
import { isObject, type JsonObject } from '../../util/json.js';
import { quoted } from '../../util/quote.js';
import { argumentsFor, ignoresProject, launchSettingsFolder } from './claude-code-arguments.js';
import { everydayGrants } from './claude-code-grants.js';
import {
  envOf,
  holdsPins,
  howToPin,
  MANAGED_PINS,
  managedSettings,
  overridesIn,
  pinsFile,
  pinsFor,
} from './claude-code-pins.js';
import { knownProjects, unguardedSessions } from './claude-code-sessions.js';
import { addHooks, hookCommand, removeHooks } from './hook-settings.js';
import { type Host, objectAt } from './host.js';
import { readSettings, replaceFile, writeJson } from './settings-file.js';
import { execNode } from './wrapper.js';

const PREFIX = 'CLAUDE_CODE_SHELL_PREFIX';
const LAUNCHER = fileURLToPath(new URL('../claude-code-shell.cjs', import.meta.url));

// Older versions know no `onFailure`, and run the call after the timeout. The hook has a deadline of its own.
const GATE = { onFailure: 'block', timeout: 24 * 60 * 60 };

const isOurs = (prefix: unknown): boolean => basename(String(prefix)) === basename(launcherFile(''));

/** The shell prefix that the user has set for ends of their own, if any. */
function ownPrefix(settings: JsonObject): string {
  const prefix = envOf(settings)[PREFIX] ?? process.env[PREFIX] ?? '';
  return isOurs(prefix) ? '' : String(prefix);
}

function removePrefix(settings: JsonObject): void {
  if (!isOurs(envOf(settings)[PREFIX])) return;
  delete envOf(settings)[PREFIX];
  if (Object.keys(envOf(settings)).length === 0) delete settings.env;
}

function hookFor(event: string, connection: string): JsonObject & { command: string } {
  // A project's NODE_OPTIONS could load its code into the hook.
  const command = `NODE_OPTIONS= ${hookCommand(claudeCodeHooks, connection)}`;
  // Status 2 would keep the agent from stopping. Elsewhere it must block even if Node or Zonegate is gone.
  if (event.endsWith('Stop')) return { type: 'command', command: `${command} || true`, timeout: 30 };
  const gates = event === 'PreToolUse' || event === 'UserPromptSubmit';
  return { type: 'command', command: `${command} || exit 2`, timeout: 30, ...(gates && GATE) };
}

function launcherScript(connection: string): string {
  const own = new Set(Object.keys(claudeCodeHooks.handlers).map((event) => quoted(hookFor(event, connection).command)));
  return `#!/bin/sh
# Written by "zonegate setup claude-code". Claude Code starts every command line through this.
case $1 in
  ${[...own].join(' | ')}) exec /bin/sh -c "$1" ;;
  *'pwd -P >|'*) ;;
  # Only hooks, MCP servers and the status line are told the project's folder.
  *) if [ -n "$CLAUDE_PROJECT_DIR" ]; then
    (${execNode(LAUNCHER, connection)} "$1" program)
    status=$?
    [ $status = ${USERS_OWN} ] || exit $status
    exec /bin/sh -c "$1"
  fi ;;
esac
${execNode(LAUNCHER, connection)} "$1"
`;
}

function problems(connection: string, isLaunched: boolean): string[] {
  const launcher = launcherFile(connection);
  const isCurrent = existsSync(launcher) && readFileSync(launcher, 'utf8') === launcherScript(connection);
  if (!isCurrent || !existsSync(pinsFile(connection)))
    return ['Its setup is out of date. Run: zonegate setup claude-code'];

  const [managed, pins] = [managedSettings(), readSettings(pinsFile(connection))];
  const off = ['disableAllHooks', 'allowManagedHooksOnly'].find((key) => managed[key] === true);
  const isManaged = JSON.stringify(managed.hooks ?? '').includes(' hook claude-code');
  if (off === 'disableAllHooks' || (off && !isManaged))
    return [`Managed settings switch the guard off: they set ${off}.`];

  // A start can miss the launcher, so only root's pins make a project's settings harmless.
  const projects = new Set([process.cwd(), ...(isLaunched ? knownProjects() : [])]);
  const overrides = holdsPins(managed, pins) ? [] : [...projects].flatMap((project) => overridesIn(project, pins));
  const advice = ` Only the launcher prevents that. Remove the setting, or run: ${howToPin(connection)}`;
  const escapes = whyProjectEscapes(process.cwd());
  return [
    ...overrides.map((override) => override + (isLaunched ? advice : '')),
    ...(escapes ? [`${escapes}.`] : []),
    ...unguardedSessions(connection, statSync(pinsFile(connection)).mtimeMs).map(
      (file) =>
        `A session has called tools with no guard: ${file}. End it, and see what it did. Then run: zonegate setup claude-code`,
    ),
  ];
}

/** With the hooks too, the guard holds where the user's settings are not read. Claude Code runs equal hooks once. */
function pin(settings: JsonObject, connection: string): void {
  if (!existsSync(pinsFile(connection))) throw new Error('Run "zonegate setup claude-code" again');
  const pins = readSettings(pinsFile(connection));
  Object.assign(settings, pins, { env: { ...envOf(settings), ...envOf(pins) } });
  addHooks(settings, claudeCodeHooks, (event) => hookFor(event, connection));
}

export const claudeCode: Host = {
  defaultFile: () => join(configFolder(), 'settings.json'),
  configure(settings, connection) {
    addHooks(settings, claudeCodeHooks, (event) => hookFor(event, connection));
    if (readChoices(connection).confine) objectAt(settings, 'env')[PREFIX] = launcherFile(connection);
    else removePrefix(settings);
    return [];
  },
  undo(settings) {
    removeHooks(settings, claudeCodeHooks);
    removePrefix(settings);
  },
  uninstall: (connection) => rmSync(launchSettingsFolder(connection), { recursive: true, force: true }),
  leftOver: () => (existsSync(MANAGED_PINS) ? `Also run: sudo rm ${quoted(MANAGED_PINS)}` : undefined),
  install(connection, settings) {
    // It is written with no sandbox too, since managed settings may still name it.
    replaceFile(launcherFile(connection), launcherScript(connection), 0o700);
    const prefix = readChoices(connection).confine ? launcherFile(connection) : ownPrefix(settings);
    writeJson(pinsFile(connection), pinsFor(prefix));
  },
  launcher: {
    program: 'claude',
    argumentsFor: (given, connection) => argumentsFor(given, connection, (settings) => pin(settings, connection)),
    projectPrograms: (given, confines) => (ignoresProject(given) ? [] : projectPrograms(process.cwd(), confines)),
    promptsIn: (given) => given.filter((argument) => !/^-\S*$/.test(argument)),
    pins: {
      hold: (connection) => holdsPins(managedSettings(), readSettings(pinsFile(connection))),
      step: (connection) => `Run: ${howToPin(connection)}`,
      neededBy: ['anthropic.claude-code-', 'Claude.app'],
    },
  },
  switches: ['sandbox', 'hostPrompts', 'trustProjects'],
  whyUnconfined(settings) {
    if (ownPrefix(settings) !== '') return `${PREFIX} is set already, and Claude Code takes only one`;
    const hasOwn = isObject(settings.sandbox) && settings.sandbox.enabled === true;
    return hasOwn
      ? "Claude Code's own sandbox is on (sandbox.enabled), and one cannot start inside the other"
      : undefined;
  },
  problems,
  disables: ({ disableAllHooks }) => (disableAllHooks === true ? 'it sets disableAllHooks' : undefined),
  guards: () => [claudeCodeHooks.name],
  stages: {
    prompt: 'Start Claude Code anew, and send it a prompt.',
    call: 'Have Claude Code use any tool.',
  },
  get everyday(): Host['everyday'] {
    return everydayGrants();
  },
  next: 'In each project, run "zonegate grant --workspace . --for 8h". Then start Claude Code anew.',
};
