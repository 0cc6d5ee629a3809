# Gemini CLI's own tools. The hook gives a file tool's path as `path`, so `read_file`, `write_file`, `list_directory` and
# `glob` have the declarations that they have elsewhere.
tools:
  run_shell_command:
    effect: send
    cwd: dir_path
    params: { command: command, dir_path: { kind: path, effect: read }, description: data, delay_ms: data }
  replace:
    effect: write
    params: { path: path, instruction: text, old_string: text, new_string: text }
  grep_search:
    effect: read
    params: { path: { kind: path, default: . }, pattern: text, include_pattern: data, exclude_pattern: data }
  # The hook takes `urls` from the prompt.
  gemini.web_fetch:
    effect: read
    public: true
    params: { urls: url, url: url, prompt: text }
  gemini.google_web_search:
    effect: read
    public: true
    params: { query: text }

  # The hook checks a sub-agent's calls too, so the text that starts one is only data.
  gemini.invoke_agent:
    effect: write
    delegates: true
    request: []
    params: { .: data }

  # These touch nothing outside the conversation.
  gemini.write_todos: &inward
    effect: read
    params: { .: data }
  gemini.update_topic: *inward
  gemini.complete_task: *inward
  gemini.ask_user: *inward
  gemini.enter_plan_mode: *inward
  gemini.exit_plan_mode: *inward
  gemini.activate_skill: *inward
  gemini.get_internal_docs: *inward
  gemini.list_mcp_resources: *inward
  gemini.list_background_processes: *inward
  gemini.read_background_output: *inward
  gemini.tracker_create_task: *inward
  gemini.tracker_update_task: *inward
  gemini.tracker_get_task: *inward
  gemini.tracker_list_tasks: *inward
  gemini.tracker_add_dependency: *inward
  gemini.tracker_visualize: *inward
