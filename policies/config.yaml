# `enforce`, or `observe` to record refusals and let the calls run.
mode: enforce

# The zone of input.time.hour and input.time.weekday.
timezone: UTC

# What each role may do: the effects of its calls, whether it may call tools that delegate, the memory
# zones that it recalls from, and whether it writes to D2 or promotes from D2 to D1. With `reported: false`
# it recalls only the user's own words from D1, and nothing that was promoted as context.
roles:
  planner: { effects: [], delegates: true, recalls: [D1], reported: false }
  observer: { effects: [read], recalls: [D2], writes: true }
  gatekeeper: { effects: [], recalls: [D1, D2], promotes: true }
  executor: { effects: [read, write, send], recalls: [D1], writes: true }
  assistant: { effects: [read, write, send], recalls: [D1, D2], writes: true }

# The spaces of `id:` values that stand for somebody, and not for a thing. A call that sends to one has a recipient.
party_ids: [person, user, member, contact, customer, client, employee, phone, handle, chat, channel, conversation, room,
  group, team, account, iban, wallet]

# These need the user's credentials or sockets, which no sandbox has. A line with one is judged whole, and runs outside.
credential_programs: [git push, git send-email, gh, glab, ssh, scp, sftp, sudo, doas, docker, podman, kubectl, helm, aws, az, gcloud,
  terraform, npm publish, pnpm publish, yarn publish, cargo publish, twine, sendmail, msmtp, mail, mailx, mutt, himalaya]

# What a sandbox may read in the user's home. None of these holds a credential.
toolchain_folders: [.nvm, .fnm, .volta, .bun/bin, .deno/bin, .asdf, .local/bin, .local/lib, .local/share/fnm, .local/share/mise,
  .local/share/pnpm, .local/share/pipx, .local/share/uv/python, .local/share/uv/tools, .pyenv, .rbenv, .rvm, .cargo/bin, .cargo/registry,
  .rustup, go/bin, go/pkg, .sdkman/candidates, .m2/repository, .cache/ms-playwright, .cache/node/corepack]

# Each entry of the lists below is a run of segments. It matches anywhere in a path, in any letter case.

# What instructs later sessions, or runs by itself in them. Writing one needs an approval.
instruction_files:
  - AGENTS.md
  - AGENTS.override.md
  - CLAUDE.md
  - CLAUDE.local.md
  - GEMINI.md
  - SKILL.md
  - SOUL.md
  - IDENTITY.md
  - USER.md
  - TOOLS.md
  - HEARTBEAT.md
  - BOOT.md
  - BOOTSTRAP.md
  - copilot-instructions.md
  - .github/instructions
  - .cursorrules
  - .cursor/rules
  - .windsurfrules
  - .clinerules
  - .agents
  - .claude/agents
  - .claude/commands
  - .claude/hooks
  - .claude/loop.md
  - .claude/output-styles
  - .claude/plugins
  - .claude/rules
  - .claude/scheduled_tasks.json
  - .claude/skills
  - .claude/workflows
  - .openclaw/skills
  - .vscode/mcp.json
  - .git/config
  - .git/hooks

# The same, for the Markdown files in these folders.
instruction_folders:
  - skills

# The same, for these folders themselves: moving one into place brings what it holds.
instruction_parents:
  - .git

# Where hosts are told to use Zonegate. No call may name one, or change the folder that holds it.
guard_files:
  - .claude/settings.json
  - .claude/settings.local.json
  - .claude/plugins/installed_plugins.json
  - .claude/plugins/known_marketplaces.json
  - .claude/plugins/data
  - .claude.json
  - managed-settings.json
  - managed-settings.d
  - .openclaw/openclaw.json
  - .openclaw/.env
  - .openclaw/credentials
  - .openclaw/cron
  - .openclaw/extensions
  - .openclaw/state
  - .mcp.json
  - .cursor/mcp.json
  - mcp_config.json
  - claude_desktop_config.json
  - .zed/settings.json
  - .config/zed/settings.json
  - opencode.json
  - opencode.jsonc
  - systemd/user/zonegate.service
  - systemd/user/zonegate.service.d
  - LaunchAgents/zonegate.sidecar.plist

# Programs that can switch a guard off, or speak as the user. No command may run one.
guard_programs:
  - claude
  - openclaw
