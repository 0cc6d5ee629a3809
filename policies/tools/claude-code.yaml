# Claude Code's own tools. The hook checks a sub-agent's calls too, so the text that starts one is only data.
tools:
  Bash: &shell
    effect: send
    params: { command: command, description: data, timeout: data }
  # A line with `dangerouslyDisableSandbox`. No default grant names it.
  Bash:unconfined: *shell
  Monitor:
    effect: send
    params: { command: command, description: data, timeout_ms: data, ws.url: url, ws.protocols: text }
  Read:
    effect: read
    params: { file_path: path, pages: data }
  Write:
    effect: write
    params: { file_path: path, content: text }
  Edit:
    effect: write
    params: { file_path: path, old_string: text, new_string: text }
  MultiEdit:
    effect: write
    params: { file_path: path, edits: text }
  NotebookEdit:
    effect: write
    params: { notebook_path: path, new_source: text, cell_id: data, cell_type: data, edit_mode: data }
  # A pattern can be absolute, or climb out of the folder.
  Glob:
    effect: read
    cwd: path
    params: { path: { kind: path, default: ., shallow: true }, pattern: { kind: path, shallow: true } }
  Grep:
    effect: read
    params: { path: { kind: path, default: . }, pattern: text, glob: data, type: data }
  LS:
    effect: read
    params: { path: { kind: path, shallow: true }, ignore: data }
  LSP:
    effect: read
    params: { filePath: path, operation: data, query: text }
  WebFetch:
    effect: read
    public: true
    params: { url: url, prompt: text }
  WebSearch:
    effect: read
    public: true
    params: { query: text, allowed_domains: data, blocked_domains: data }
    returns: { results.content.url: { kind: url, origin: search_result } }
  EnterWorktree:
    effect: write
    request: []
    params: { name: data, path: { kind: path, shallow: true } }
  # It puts a file on a web page, or reads one back.
  Artifact:
    effect: send
    params:
      file_path: &published { kind: path, effect: read, attaches: true }
      file_paths: *published
      out_dir: { kind: path, effect: write }
      url: url
      action: data
      title: text
      description: text
      prompt: text
  ReadMcpResourceTool: &resource
    effect: read
    params: { server: data }
  ReadMcpResourceDirTool: *resource

  Agent: &delegates
    effect: write
    delegates: true
    request: []
    params: { .: data }
  Task: *delegates
  SendMessage: *delegates
  SubagentHandback: *delegates
  Workflow:
    effect: write
    delegates: true
    request: []
    params: { scriptPath: { kind: path, effect: read }, script: data, name: data, args: data, title: data, description: data, resumeFromRunId: data }
  # These start or instruct an agent that the hook cannot see. No default grant names them.
  RemoteTrigger: &remote
    effect: send
    delegates: true
    params: { .: data }
  SendMessage:remote: *remote
  CronCreate: &changes-session
    effect: write
    request: []
    params: { .: data }
  CronDelete: *changes-session
  ScheduleWakeup: *changes-session
  TaskStop: *changes-session
  KillShell: *changes-session
  ExitWorktree: *changes-session
  ProposeGoal: *changes-session

  # These touch nothing outside the conversation.
  TodoWrite: &inward
    effect: read
    params: { .: data }
  TaskCreate: *inward
  TaskGet: *inward
  TaskUpdate: *inward
  TaskList: *inward
  TaskOutput: *inward
  BashOutput: *inward
  CronList: *inward
  ListAgents: *inward
  ListMcpResourcesTool: *inward
  EnterPlanMode: *inward
  ExitPlanMode: *inward
  AskUserQuestion: *inward
  ReportFindings: *inward
  Skill: *inward
  ToolSearch: *inward
  RefreshMcpTools: *inward
  ReadNotifications: *inward
  PushNotification: *inward
  ProposeSkills: *inward
  StructuredOutput: *inward
