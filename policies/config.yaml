# `enforce`, or `observe` to record refusals and let the calls run. Zonegate itself stays protected.
mode: enforce

# The same for these agents alone, and for those of your own rules that have these codes.
observe: { agents: [], rules: [] }

# The zone of input.time.hour and input.time.weekday.
timezone: UTC

# What each role may do: the effects of its calls, whether it may call tools that delegate, the memory
# zones that it recalls from, and whether it writes to D2 or promotes from D2 to D1. With `reported: false`
# it recalls only the user's own words from D1, and nothing that was promoted as context. A child session can do no
# more than its parent's role, or than the roles that this one `delegates_to`.
roles:
  planner: { effects: [], delegates: true, delegates_to: [observer, gatekeeper, executor, assistant], recalls: [D1], reported: false }
  observer: { effects: [read], recalls: [D2], writes: true }
  gatekeeper: { effects: [], recalls: [D1, D2], promotes: true }
  executor: { effects: [read, write, send], recalls: [D1], writes: true }
  assistant: { effects: [read, write, send], recalls: [D1, D2], writes: true }

# The spaces of `id:` values that stand for somebody, and not for a thing. A call that sends to one has a recipient.
party_ids: [person, user, member, contact, customer, client, employee, phone, handle, chat, channel, conversation, room,
  group, team, account, iban, wallet]

# These need the user's credentials or sockets, or change a file that the sandbox keeps read-only.
# A line with one is judged whole, and runs outside.
credential_programs: [git push, git send-email, git remote add, git remote set-url, git remote remove,
  gh, glab, ssh, scp, sftp, sudo, doas, docker, podman, kubectl, helm, aws, az, gcloud,
  terraform, npm publish, pnpm publish, yarn publish, cargo publish, twine, sendmail, msmtp, mail, mailx, mutt, himalaya]

# What a sandbox may read in the user's home. None of these holds a credential.
toolchain_folders: [.nvm, .fnm, .volta, .bun/bin, .deno/bin, .asdf, .local/bin, .local/lib, .local/share/fnm, .local/share/mise,
  .local/share/pnpm, .local/share/pipx, .local/share/uv/python, .local/share/uv/tools, .pyenv, .rbenv, .rvm, .cargo/bin, .cargo/registry,
  .rustup, go/bin, go/pkg, .sdkman/candidates, .m2/repository, .cache/ms-playwright, .cache/node/corepack]

# Each entry of the lists below is a run of segments. It matches anywhere in a path, in any letter case or Unicode form.

# What instructs later sessions, or runs by itself later. Writing one needs an approval.
instruction_files:
  # Many hosts
  - AGENTS.md
  - AGENT.md
  - SKILL.md
  - .agents
  # Claude Code
  - CLAUDE.md
  - CLAUDE.local.md
  - .claude/agent-memory
  - .claude/agent-memory-local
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
  # Codex
  - AGENTS.override.md
  - .codex/agents
  - .codex/hooks
  - .codex/prompts
  - .codex/rules
  - .codex/skills
  # Gemini CLI
  - GEMINI.md
  - .gemini/agents
  - .gemini/commands
  - .gemini/hooks
  - .gemini/skills
  - .gemini/system.md
  - .gemini/sandbox.Dockerfile
  - .gemini/sandbox.bashrc
  # OpenClaw
  - SOUL.md
  - HEARTBEAT.md
  - .openclaw/skills
  - .openclaw/workspace/BOOT.md
  - .openclaw/workspace/BOOTSTRAP.md
  - .openclaw/workspace/IDENTITY.md
  - .openclaw/workspace/TOOLS.md
  - .openclaw/workspace/USER.md
  # Cursor, Windsurf, Cline and Zed
  - .cursorrules
  - .cursor/agents
  - .cursor/commands
  - .cursor/environment.json
  - .cursor/hooks
  - .cursor/rules
  - .cursor/skills
  - .windsurfrules
  - .windsurf/rules
  - .windsurf/skills
  - .windsurf/workflows
  - .codeium/windsurf/memories
  - .clinerules
  - .rules
  - .zed/debug.json
  - .zed/tasks.json
  # opencode
  - .opencode
  - .config/opencode
  # VS Code and Copilot
  - copilot-instructions.md
  - .github/agents
  - .github/chatmodes
  - .github/hooks
  - .github/instructions
  - .github/prompts
  - .github/skills
  - .vscode/launch.json
  - .vscode/mcp.json
  - .vscode/settings.json
  - .vscode/tasks.json
  - Code/User/mcp.json
  - Code/User/settings.json
  - .devcontainer
  - .devcontainer.json
  # git and its hook managers
  - .git/commondir
  - .git/config
  - .git/config.worktree
  - .git/hooks
  - .gitconfig
  - .config/git/config
  - .githooks
  - .husky
  - .pre-commit-config.yaml
  - lefthook.yml
  - .lefthook.yml
  # CI
  - .github/actions
  - .github/workflows
  - .gitlab-ci.yml
  - .circleci
  # Shells
  - .envrc
  - .profile
  - .bashrc
  - .bash_profile
  - .bash_login
  - .zshenv
  - .zshrc
  - .zprofile
  - .zlogin

# The same, for the Markdown files in these folders.
instruction_folders:
  - .openclaw/workspace/skills

# The same, for Markdown that a host loads only from the top of its workspace. These are everyday names, so they do not
# count in a subfolder of the call's working folder, as in docs/tools.md.
workspace_instructions: [BOOT.md, BOOTSTRAP.md, IDENTITY.md, TOOLS.md, USER.md, skills]

# The same, for these folders themselves: moving one into place brings what it holds.
instruction_parents: [.git, .github, .vscode]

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
  - .codex/auth.json
  - .codex/config.toml
  - .codex/hooks.json
  - .codex/managed_config.toml
  - .codex/plugins
  - .codex/rules/zonegate.rules
  - .gemini/.env
  - .gemini/extensions
  - .gemini/oauth_creds.json
  - .gemini/policies
  - .gemini/settings.json
  - .gemini/trustedFolders.json
  - .gemini/trusted_hooks.json
  - .openclaw/openclaw.json
  - .openclaw/.env
  - .openclaw/credentials
  - .openclaw/cron
  - .openclaw/extensions
  - .openclaw/state
  - .mcp.json
  - .cursor/cli.json
  - .cursor/cli-config.json
  - .cursor/hooks.json
  - .cursor/mcp.json
  - .windsurf/hooks.json
  - .codeium/windsurf/hooks.json
  - mcp_config.json
  - claude_desktop_config.json
  - .zed/settings.json
  - .config/zed/settings.json
  - opencode.json
  - opencode.jsonc
  - systemd/user/zonegate.service
  - systemd/user/zonegate.service.d
  - LaunchAgents/zonegate.sidecar.plist

# Programs that can switch a guard off, or speak as the user, and the packages that npx runs them from. No command may run one.
guard_programs: [claude, claude-code, codex, gemini, gemini-cli, openclaw]
