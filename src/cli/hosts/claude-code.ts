import { homedir } from 'node:os';
import { join } from 'node:path';
import { claudeCodeHooks } from '../../client/adapters/claude-code/events.js';
import { addHooks, hookCommand } from './hook-settings.js';
import { type Host, words } from './host.js';

const folder = (): string => process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude');

function hookFor(event: string, connection: string): object {
  const command = hookCommand(claudeCodeHooks, connection);
  // Status 2 would keep the agent from stopping. Elsewhere it must block even if Node or Zonegate is gone.
  if (event.endsWith('Stop')) return { type: 'command', command: `${command} || true`, timeout: 30 };
  const gates = event === 'PreToolUse' || event === 'UserPromptSubmit';
  return { type: 'command', command: `${command} || exit 2`, timeout: 30, ...(gates && { onFailure: 'block' }) };
}

export const claudeCode: Host = {
  defaultFile: () => join(folder(), 'settings.json'),
  configure(settings, connection) {
    addHooks(settings, claudeCodeHooks, (event) => hookFor(event, connection));
    return [];
  },
  disables: ({ disableAllHooks }) => (disableAllHooks === true ? 'it sets disableAllHooks' : undefined),
  guards: () => [claudeCodeHooks.name],
  stages: {
    prompt: 'Start Claude Code anew, and send it a prompt.',
    call: 'Have Claude Code use any tool.',
  },
  get everyday(): Host['everyday'] {
    const tools = words(`
      Agent Task SubagentHandback SendMessage ListAgents Skill ToolSearch TodoWrite TaskCreate TaskGet TaskUpdate
      TaskList TaskOutput TaskStop BashOutput KillShell CronCreate CronDelete CronList ScheduleWakeup EnterPlanMode
      ExitPlanMode AskUserQuestion ReportFindings ListMcpResourcesTool WebSearch WebFetch`);
    const notes = ['plans/**', 'projects/*/memory/**'].map((match) => join(folder(), match));
    return [
      { tools, allow: [{ kind: 'url', match: '*', params: ['url'], from: ['search_result'] }] },
      { tools: words('Read Write Edit'), allow: notes.map((match) => ({ kind: 'path', match, from: ['any'] })) },
    ];
  },
  next: 'In each project, run "zonegate grant --workspace . --for 8h". Then start Claude Code anew.',
};
