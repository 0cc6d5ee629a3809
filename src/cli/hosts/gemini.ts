import { rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { geminiHooks } from '../../client/adapters/gemini/events.js';
import { SHELL_TOOL } from '../../client/adapters/gemini/tools.js';
import { readChoices } from '../../client/adapters/hooks/choices.js';
import { plainWord, wrapperFile } from '../../client/adapters/hooks/wrapping.js';
import { isObject, type JsonObject } from '../../util/json.js';
import { addHooks, hookCommand, removeHooks } from './hook-settings.js';
import { type Host, objectAt, pathsIn, words } from './host.js';
import { readSettings } from './settings-file.js';
import { installWrapper, type WrapperRules, wrapperProblems } from './wrapper.js';

const HARMLESS_TOOLS = words(`
  invoke_agent complete_task write_todos update_topic ask_user enter_plan_mode exit_plan_mode activate_skill
  get_internal_docs list_mcp_resources list_background_processes read_background_output tracker_create_task
  tracker_update_task tracker_get_task tracker_list_tasks tracker_add_dependency tracker_visualize google_web_search
  web_fetch`);

const HOOK_NAME = 'zonegate';
const SYSTEM_FOLDER = process.platform === 'darwin' ? '/Library/Application Support/GeminiCli' : '/etc/gemini-cli';

const folder = (): string => join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini');
const rulesFile = (): string => join(folder(), 'policies/zonegate.toml');
const systemFile = (): string => process.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(SYSTEM_FOLDER, 'settings.json');

function hookFor(connection: string): object {
  // Gemini CLI goes on after a hook that fails without a word, and after its timeout. The hook has a deadline of its own.
  const command = `${hookCommand(geminiHooks, connection)} || { echo 'See: zonegate doctor' >&2; exit 2; }`;
  return { name: HOOK_NAME, type: 'command', command, timeout: 600_000 };
}

/** Gemini CLI applies its policies after the hook has put the wrapper in, so with the hooks off no command runs. */
function rulesFor(connection: string): WrapperRules {
  const text = `# Written by "zonegate setup gemini". Only commands that Zonegate has checked may run.
[[rule]]
toolName = "${SHELL_TOOL}"
commandPrefix = ${JSON.stringify(plainWord(wrapperFile(connection)))}
decision = "allow"
priority = 999
modes = ["default", "autoEdit", "yolo"]

[[rule]]
toolName = "${SHELL_TOOL}"
# Without a pattern, the model would not be offered the tool.
commandRegex = "."
decision = "deny"
priority = 998
denyMessage = "Zonegate has not checked this command. The user can see why with: zonegate doctor"
`;
  return { file: rulesFile(), text };
}

function disables({ hooksConfig }: JsonObject): string | undefined {
  if (!isObject(hooksConfig)) return undefined;
  const { enabled = true, disabled } = hooksConfig;
  if (!enabled) return 'it sets hooksConfig.enabled to false';
  return Array.isArray(disabled) && disabled.includes(HOOK_NAME)
    ? `hooksConfig.disabled has "${HOOK_NAME}"`
    : undefined;
}

function whyUnconfined({ tools, security }: JsonObject): string | undefined {
  const hasOwn = (isObject(tools) && tools.sandbox) || (isObject(security) && security.toolSandboxing);
  return hasOwn ? "Gemini CLI's own sandbox is on, and Zonegate's cannot start inside it" : undefined;
}

export const gemini: Host = {
  defaultFile: () => join(folder(), 'settings.json'),
  allowsComments: true,
  rewritesOnly: ['hooks', 'advanced'],
  switches: ['sandbox'],
  configure(settings, connection) {
    addHooks(settings, geminiHooks, () => hookFor(connection));
    // The agent may write a project's `.env`, and BASH_ENV there would run its code outside the sandbox.
    if (readChoices(connection).confine) objectAt(settings, 'advanced').ignoreLocalEnv ??= true;
    return [];
  },
  install: (connection) => installWrapper(connection, rulesFor(connection)),
  undo(settings) {
    removeHooks(settings, geminiHooks);
    rmSync(rulesFile(), { force: true });
  },
  disables,
  whyUnconfined,
  problems(connection) {
    // These outrank the user's settings.
    const overrides = [join(process.cwd(), '.gemini/settings.json'), systemFile()].flatMap((file) => {
      const why = file !== gemini.defaultFile?.() && disables(readSettings(file, gemini));
      return why ? [`${file} switches the guard off: ${why}.`] : [];
    });
    return [...wrapperProblems(geminiHooks.name, connection, rulesFor(connection)), ...overrides];
  },
  guards: () => [geminiHooks.name],
  stages: {
    prompt: 'Start Gemini CLI anew in a folder that it trusts, and send it a prompt.',
    call: 'Have Gemini CLI use any tool.',
  },
  get everyday(): Host['everyday'] {
    const notes = pathsIn([folder()], 'tmp/*/*/plans/** tmp/*/memory/**');
    const outputAndSkills = [
      ...pathsIn([folder()], 'tmp/*/tool-outputs/** skills/**'),
      ...pathsIn([homedir()], '.agents/skills/**'),
    ];
    return [
      { tools: HARMLESS_TOOLS.map((name) => `gemini.${name}`), allow: [] },
      { tools: words('read_file write_file replace'), allow: notes },
      {
        tools: words('read_file list_directory glob grep_search'),
        allow: outputAndSkills.map((rule) => ({ ...rule, effect: 'read' })),
      },
    ];
  },
  next: 'Gemini CLI runs no hook in a folder that it does not trust. With the sandbox, your grants replace its prompts for commands, and it ignores the .env of a project. In each project, run "zonegate grant --workspace . --for 8h". Then start Gemini CLI anew.',
};
