import { homedir } from 'node:os';
import { join } from 'node:path';
import { CLAUDE_CODE_GUARD, HANDLERS } from '../../client/adapters/claude-code/events.js';
import { isObject } from '../../util/json.js';
import { quoted } from '../../util/quote.js';
import { COMMAND, type Host, listAt, objectAt, words } from './host.js';

const folder = (): string => process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude');

const isOurs = (hook: unknown): boolean => isObject(hook) && / hook claude-code\b/.test(String(hook.command));

function hookFor(event: string, connection: string): object {
  const command = `${COMMAND.map(quoted).join(' ')} hook claude-code --connection ${quoted(connection)}`;
  // Status 2 would keep the agent from stopping. Elsewhere it must block even if Node or Zonegate is gone.
  if (event.endsWith('Stop')) return { type: 'command', command: `${command} || true`, timeout: 30 };
  const gates = event === 'PreToolUse' || event === 'UserPromptSubmit';
  return { type: 'command', command: `${command} || exit 2`, timeout: 30, ...(gates && { onFailure: 'block' }) };
}

export const claudeCode: Host = {
  defaultFile: () => join(folder(), 'settings.json'),
  configure(settings, connection) {
    const hooks = objectAt(settings, 'hooks');
    for (const event of Object.keys(HANDLERS)) {
      const others = listAt(hooks, event).flatMap((group) => {
        if (!isObject(group) || !Array.isArray(group.hooks) || !group.hooks.some(isOurs)) return [group];
        const rest = group.hooks.filter((hook) => !isOurs(hook));
        return rest.length > 0 ? [{ ...group, hooks: rest }] : [];
      });
      const ours = { hooks: [hookFor(event, connection)] };
      const place = listAt(hooks, event).findIndex((group) => JSON.stringify(group) === JSON.stringify(ours));
      hooks[event] = others.toSpliced(place < 0 ? others.length : place, 0, ours);
    }
    return [];
  },
  disables: ({ disableAllHooks }) => (disableAllHooks === true ? 'it sets disableAllHooks' : undefined),
  guards: () => [CLAUDE_CODE_GUARD],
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
