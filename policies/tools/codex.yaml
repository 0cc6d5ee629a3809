# Codex's own tools. Its commands are checked as `Bash`, and its patches as `apply_patch`.
tools:
  view_image:
    effect: read
    params: { path: path, detail: data }

  # The hook checks a sub-agent's calls too, so the text that starts one is only data.
  codex.spawn_agent: &delegates
    effect: write
    delegates: true
    request: []
    params: { .: data }
  codex.followup_task: *delegates
  codex.send_message: *delegates
  codex.send_input: *delegates
  codex.resume_agent: *delegates
  codex.interrupt_agent: &changes-session
    effect: write
    request: []
    params: { .: data }
  codex.close_agent: *changes-session
  codex.create_goal: *changes-session
  codex.update_goal: *changes-session

  # These touch nothing outside the conversation.
  codex.update_plan: &inward
    effect: read
    params: { .: data }
  codex.get_goal: *inward
  codex.wait_agent: *inward
  codex.list_agents: *inward
  codex.list_agent_models: *inward
  codex.list_mcp_resources: *inward
  codex.list_mcp_resource_templates: *inward
  codex.tool_search: *inward
  codex.request_user_input: *inward
  codex.request_user_input_async: *inward
  codex.send_message_to_user_async: *inward
  codex.send_user_message_async: *inward
  codex.curr_time: *inward
  codex.sleep: *inward
