import { configFolder, temporaryFolders } from '../../client/adapters/claude-code/places.js';
import { type Host, pathsIn, words } from './host.js';

const HARMLESS_TOOLS = words(`
  Agent Task SubagentHandback SendMessage ListAgents Skill ToolSearch TodoWrite TaskCreate TaskGet TaskUpdate
  TaskList TaskOutput TaskStop BashOutput KillShell CronCreate CronDelete CronList ScheduleWakeup EnterPlanMode
  ExitPlanMode AskUserQuestion ReportFindings ListMcpResourcesTool WebSearch WebFetch EnterWorktree ExitWorktree
  RefreshMcpTools ReadNotifications PushNotification ProposeGoal ProposeSkills StructuredOutput`);

/** Claude Code's harmless tools, and the files of its own that it tells the model to use. */
export function everydayGrants(): Host['everyday'] {
  const [own, temporary] = [[configFolder()], temporaryFolders()];
  const notes = [...pathsIn(own, 'plans/** projects/*/memory/**'), ...pathsIn(temporary, '*/*/scratchpad/**')];
  const outputAndSkills = [
    ...pathsIn(own, 'projects/*/*/tool-results/** projects/*/*/subagents/** skills/** plugins/cache/**'),
    ...pathsIn(temporary, '*/*/tasks/** bundled-skills/**'),
  ];
  return [
    { tools: HARMLESS_TOOLS, allow: [{ kind: 'url', match: '*', params: ['url'], from: ['search_result'] }] },
    { tools: words('Read Write Edit'), allow: notes },
    {
      tools: words('Read Glob Grep Bash Monitor'),
      allow: outputAndSkills.map((rule) => ({ ...rule, effect: 'read' })),
    },
  ];
}
