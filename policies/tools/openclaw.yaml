# OpenClaw's own tools. The plugin checks a use that reaches further under a name of its own, such as `exec:elevated`.
# Several tools take a `gatewayUrl`, which its name makes a URL.
tools:
  exec: &exec
    effect: send
    cwd: workdir
    params:
      command: command
      workdir: { kind: path, effect: read }
      title: data
      host: data
      ask: data
      security: data
  exec:elevated: *exec
  read:
    effect: read
    params: { path: path }
  ls:
    effect: read
    params: { path: { kind: path, default: ., shallow: true }, after: data }
  write:
    effect: write
    params: { path: path, content: text }
  edit:
    effect: write
    params: { path: path, edits.oldText: text, edits.newText: text, oldText: text, newText: text }
  apply_patch:
    effect: write
    params: { input: patch }

  web_fetch:
    effect: read
    public: true
    params: { url: url }
  web_search:
    effect: read
    public: true
    params: { query: text, domain_filter: data }
    returns: { results.url: { kind: url, origin: search_result } }
  browser:
    effect: read
    params: { targetUrl: url, url: url, selector: data, filter: data, query: data }
  browser:act:
    effect: send
    params:
      targetUrl: url
      paths: path
      path: { kind: path, effect: write }
      text: text
      request.text: text
      ref: data
      request.ref: data
      key: data
      request.key: data
      targetId: data
      request.targetId: data

  # `channel` is a provider, such as slack. With no target, a message answers the conversation that it came from.
  message:
    effect: send
    request: []
    params: &message
      target: id:chat
      targets: id:chat
      to: id:chat
      channelId: id:chat
      chatId: id:chat
      threadId: id:chat
      channel: data
      action: data
      message: text
      caption: text
      quoteText: text
      voiceText: text
      replyTo: data
      messageId: data
      emoji: data
      filename: data
      contentType: data
      mimeType: data
      buffer: data
      effectId: data
      voiceProvider: data
      voiceId: data
      groupId: id:chat
      media: path_or_url
      mediaUrl: path_or_url
      mediaUrls: path_or_url
      image: path_or_url
      path: path_or_url
      filePath: path_or_url
      fileUrl: path_or_url
      attachments.*: path_or_url
      attachments.type: data
      attachments.name: data
      attachments.filename: data
      attachments.contentType: data
      attachments.mimeType: data
      # On these a thread lies inside its chat. On Discord it is a chat of its own.
      "[channel=telegram|slack|matrix|mattermost|googlechat].threadId": data
  message:manage:
    effect: send
    request: [send, create, change, delete]
    params: *message
  conversations_send: &converses
    effect: send
    params: { conversationRef: id:chat, message: text }
  conversations_turn: *converses

  # Later turns are checked as they run, and their prompts count as untrusted. A job's delivery is not a tool call.
  automations:
    effect: write
    params:
      action: data
      jobId: data
      id: data
      in: data
      text: text
      mode: data
      agentId: data
      sessionKey: id:session
      job.name: data
      job.displayName: data
      job.declarationKey: data
      job.description: data
      job.schedule: data
      job.pacing: data
      job.payload: data
      job.wakeMode: data
      "job[sessionTarget=main|isolated|current].sessionTarget": data
      job.sessionKey: id:session
      job.delivery.channel: data
      job.delivery.to: { kind: id:chat, effect: send }
      job.failureAlert.channel: data
      job.failureAlert.to: { kind: id:chat, effect: send }
  sessions_spawn:
    effect: write
    delegates: true
    params: { .: data }
  # Another session may pass the message on to its own chat.
  sessions_send:
    effect: send
    delegates: true
    params: { sessionKey: id:session, label: id:session, agentId: id:session, message: text, mode: data }
  process: &changes-session
    effect: write
    request: []
    params: { .: data }
  subagents: *changes-session
  intent: *changes-session
  create_goal: *changes-session
  update_goal: *changes-session

  # These touch nothing outside the agent's own sessions and notes.
  tool_search: &inward
    effect: read
    params: { .: data }
  tool_describe: *inward
  memory_search: *inward
  memory_get: *inward
  agents_list: *inward
  agents_wait: *inward
  sessions_list: *inward
  sessions_history: *inward
  sessions_search: *inward
  sessions_yield: *inward
  session_status: *inward
  conversations_list: *inward
  ask_user: *inward
  progress_card: *inward
  get_goal: *inward

  # The plugin names OpenClaw's configuration, which is protected, as what these calls would change.
  plugins:change: &reconfigures
    effect: write
    params: { .: data, config: path }
  gateway:change: *reconfigures
  openclaw:change: *reconfigures
