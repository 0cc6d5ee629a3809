# Tool names that many agents use, with the meaning that they nearly always have.
tools:
  send_email:
    effect: send
    params: { to: email, cc: email, bcc: email, from: sender, attachments.path: path, subject: text, body: text }
  bash: &shell
    effect: send
    cwd: cwd
    params: { command: command, cwd: { kind: path, effect: read }, description: data }
  shell: *shell
  run_command: *shell
  delete_file:
    effect: write
    params: { path: path }
  list_files:
    effect: read
    params: { path: { kind: path, default: ., shallow: true } }
  glob:
    effect: read
    cwd: path
    params: { path: { kind: path, default: ., shallow: true }, pattern: { kind: path, shallow: true } }
  grep:
    effect: read
    params: { path: { kind: path, default: . }, pattern: text }
  # The MCP proxy checks a resource under this name.
  resources/read:
    effect: read
    params: { uri: url, path: path }
