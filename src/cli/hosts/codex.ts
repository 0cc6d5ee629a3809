import { rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { codexHooks, STARTS_WRAPPER } from '../../client/adapters/codex/events.js';
import { codexHome, readConfig, tableAt, whyProjectEscapes } from '../../client/adapters/codex/project-config.js';
import { wrapperFile } from '../../client/adapters/hooks/wrapping.js';
import { argumentsFor, projectPrograms } from './codex-arguments.js';
import { configFile, forgetHooks, trustHooks, whyCodexSkipsHooks } from './codex-trust.js';
import { addHooks, hookCommand, removeHooks } from './hook-settings.js';
import { type Host, pathsIn, words } from './host.js';
import { noteIfMissing } from './made.js';
import { installWrapper, type WrapperRules, wrapperProblems } from './wrapper.js';

const HARMLESS_TOOLS = words(`
  spawn_agent followup_task send_message send_input resume_agent interrupt_agent close_agent wait_agent list_agents
  list_agent_models create_goal update_goal get_goal update_plan list_mcp_resources list_mcp_resource_templates
  tool_search request_user_input request_user_input_async send_message_to_user_async send_user_message_async curr_time
  sleep`);

const REQUIREMENTS = '/etc/codex/requirements.toml';

const rulesFile = (): string => join(codexHome(), 'rules/zonegate.rules');

/** Zonegate's sandbox cannot start inside Codex's. Only the wrapper leaves that, so it still holds if the hooks are off. */
function rulesFor(connection: string): WrapperRules {
  const pattern = JSON.stringify([STARTS_WRAPPER, wrapperFile(connection)]);
  const text = `# Written by "zonegate setup codex". This program runs only what Zonegate has checked.
prefix_rule(pattern = ${pattern}, decision = "allow")
`;
  return { file: rulesFile(), text };
}

export const codex: Host = {
  defaultFile: () => join(codexHome(), 'hooks.json'),
  switches: ['sandbox', 'trustProjects'],
  configure(settings, connection) {
    // Without `onFailure`, Codex goes on after a hook that crashes or takes too long.
    const hook = { type: 'command', command: hookCommand(codexHooks, connection), timeout: 30, onFailure: 'block' };
    addHooks(settings, codexHooks, () => hook);
    return [];
  },
  install: (connection) => installWrapper(connection, rulesFor(connection)),
  activate(connection) {
    noteIfMissing(connection, configFile());
    return trustHooks(connection);
  },
  undo: (settings) => removeHooks(settings, codexHooks),
  uninstall(connection) {
    rmSync(rulesFile(), { force: true });
    return forgetHooks(connection);
  },
  launcher: {
    program: 'codex',
    argumentsFor,
    projectPrograms,
    pins: {
      hold() {
        const required = readConfig(REQUIREMENTS);
        return tableAt(required, 'features').hooks === true && 'allowed_web_search_modes' in required;
      },
      step: () => `Put features.hooks = true and allowed_web_search_modes = ["cached"] in ${REQUIREMENTS}`,
      neededBy: ['openai.chatgpt-', 'Codex.app'],
    },
  },
  async problems(connection) {
    const [skipped, escapes] = [await whyCodexSkipsHooks(connection), whyProjectEscapes(process.cwd())];
    const changed = wrapperProblems(codexHooks.name, connection, rulesFor(connection));
    return [...changed, ...(skipped ? [skipped] : []), ...(escapes ? [`${escapes}.`] : [])];
  },
  guards: () => [codexHooks.name],
  stages: {
    prompt: 'Start Codex anew, and send it a prompt.',
    call: 'Have Codex use any tool.',
  },
  get everyday(): Host['everyday'] {
    const skills = [...pathsIn([codexHome()], 'skills/**'), ...pathsIn([homedir()], '.agents/skills/**')];
    return [
      { tools: HARMLESS_TOOLS.map((name) => `codex.${name}`), allow: [] },
      { tools: words('Bash view_image'), allow: skills.map((rule) => ({ ...rule, effect: 'read' })) },
    ];
  },
  next: 'Your grants replace its prompts for confined commands. In each project, run "zonegate grant --workspace . --for 8h". Then start Codex anew.',
};
