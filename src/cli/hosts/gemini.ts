import { existsSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { geminiHooks } from '../../client/adapters/gemini/events.js';
import { SHELL_TOOL } from '../../client/adapters/gemini/tools.js';
import { readChoices } from '../../client/adapters/hooks/choices.js';
import { plainWord, wrapperFile } from '../../client/adapters/hooks/wrapping.js';
import { isObject, type JsonObject } from '../../util/json.js';
import { disables, geminiFolder, HOOK_NAME, projectPrograms, whyUnguardedIn } from './gemini-project.js';
import { addHooks, hookCommand, removeHooks } from './hook-settings.js';
import { type Host, objectAt, pathsIn, words } from './host.js';
import { noteIfMissing } from './made.js';
import { readSettings, replaceFile } from './settings-file.js';
import { changedFiles, installWrapper, type WrapperRules, wrapperProblems } from './wrapper.js';

const HARMLESS_TOOLS = words(`
  invoke_agent complete_task write_todos update_topic ask_user enter_plan_mode exit_plan_mode activate_skill
  get_internal_docs list_mcp_resources list_background_processes read_background_output tracker_create_task
  tracker_update_task tracker_get_task tracker_list_tasks tracker_add_dependency tracker_visualize google_web_search
  web_fetch`);

const LONGEST_TIMER = 2 ** 31 - 1;

const rulesFile = (): string => join(geminiFolder(), 'policies/zonegate.toml');
const extensionFolder = (): string => join(geminiFolder(), 'extensions', HOOK_NAME);
/** It exists if `setup`, and not the user, turned on `ignoreLocalEnv`. */
const envStamp = (connection: string): string => `${connection}.ignores-env`;

function hookFor(connection: string): object {
  // Gemini CLI goes on after a hook that fails without a word, and after its timeout. The hook has a deadline of its own.
  const command = `NODE_OPTIONS= ${hookCommand(geminiHooks, connection)} || { echo 'See: zonegate doctor' >&2; exit 2; }`;
  return { name: HOOK_NAME, type: 'command', command, timeout: LONGEST_TIMER };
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

/** In a folder that it does not trust, Gemini CLI runs only the hooks of extensions. Elsewhere it runs equal hooks once. */
function extensionFiles(connection: string): { file: string; text: string }[] {
  const hooks = {};
  addHooks(hooks, geminiHooks, () => hookFor(connection));
  const files = { 'gemini-extension.json': { name: HOOK_NAME, version: '1.0.0' }, 'hooks/hooks.json': hooks };
  return Object.entries(files).map(([name, value]) => ({
    file: join(extensionFolder(), name),
    text: JSON.stringify(value, null, 2),
  }));
}

function promptsIn(given: string[]): string[] {
  const options = { prompt: { type: 'string', short: 'p' } } as const;
  const { prompt } = parseArgs({ args: given, options, strict: false }).values;
  if (typeof prompt === 'string') return [prompt];
  // Without the option, a word may be the value of another. A sentence is not.
  return given.filter((word, index) => !word.startsWith('-') && (index === 0 || /\s/.test(word))).slice(-1);
}

function whyUnconfined({ tools, security }: JsonObject): string | undefined {
  const hasOwn = (isObject(tools) && tools.sandbox) || (isObject(security) && security.toolSandboxing);
  return hasOwn ? "Gemini CLI's own sandbox is on, and Zonegate's cannot start inside it" : undefined;
}

export const gemini: Host = {
  defaultFile: () => join(geminiFolder(), 'settings.json'),
  allowsComments: true,
  rewritesOnly: ['hooks', 'advanced'],
  switches: ['sandbox', 'trustProjects'],
  configure(settings, connection) {
    addHooks(settings, geminiHooks, () => hookFor(connection));
    // The agent may write a project's `.env`, and BASH_ENV there would run its code outside the sandbox.
    if (readChoices(connection).confine) objectAt(settings, 'advanced').ignoreLocalEnv ??= true;
    return [];
  },
  install(connection, _, file) {
    const { advanced } = file ? readSettings(file, gemini) : { advanced: undefined };
    const isUnset = !isObject(advanced) || advanced.ignoreLocalEnv === undefined;
    if (file && isUnset && readChoices(connection).confine) replaceFile(envStamp(connection), '');
    installWrapper(connection, rulesFor(connection));
    for (const { file, text } of extensionFiles(connection)) {
      noteIfMissing(connection, file);
      replaceFile(file, text);
    }
  },
  undo(settings, connection) {
    removeHooks(settings, geminiHooks);
    if (!existsSync(envStamp(connection))) return;
    delete objectAt(settings, 'advanced').ignoreLocalEnv;
    if (Object.keys(objectAt(settings, 'advanced')).length === 0) delete settings.advanced;
    rmSync(envStamp(connection));
  },
  uninstall() {
    for (const path of [rulesFile(), extensionFolder()]) rmSync(path, { recursive: true, force: true });
  },
  launcher: {
    program: 'gemini',
    argumentsFor(given) {
      const why = whyUnguardedIn(process.cwd());
      if (why) throw new Error(why);
      return given;
    },
    projectPrograms: () => projectPrograms(process.cwd()),
    promptsIn,
  },
  disables,
  whyUnconfined,
  problems(connection) {
    const why = whyUnguardedIn(process.cwd());
    return [
      ...wrapperProblems(geminiHooks.name, connection, rulesFor(connection)),
      ...changedFiles(geminiHooks.name, extensionFiles(connection)),
      ...(why ? [`${why}.`] : []),
    ];
  },
  guards: () => [geminiHooks.name],
  stages: {
    prompt: 'Start Gemini CLI anew, and send it a prompt.',
    call: 'Have Gemini CLI use any tool.',
  },
  get everyday(): Host['everyday'] {
    const notes = pathsIn([geminiFolder()], 'tmp/*/*/plans/** tmp/*/memory/**');
    const outputAndSkills = [
      ...pathsIn([geminiFolder()], 'tmp/*/tool-outputs/** skills/**'),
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
  next: 'With the sandbox, your grants replace Gemini CLI\'s prompts for commands, and it ignores the .env of a project. In each project, run "zonegate grant --workspace . --for 8h". Then start Gemini CLI anew.',
};
