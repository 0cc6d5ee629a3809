import { homedir } from 'node:os';
import { join } from 'node:path';
import { control, type Manager } from './manager.js';

const UNIT = 'zonegate.service';

const systemctl = (...args: string[]): void => control('systemctl', '--user', ...args);

/** One word of a unit file, where `%` begins a specifier even inside quotes. */
const word = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replaceAll('%', '%%')}"`;

function commandLine(command: readonly string[]): string {
  // systemd takes a quote or a backslash in an argument, but not in the program's own path.
  const words = /["'\\]/.test(command[0] ?? '') ? ['/usr/bin/env', ...command] : command;
  // The colon keeps it from reading `$` as a variable.
  return `:${words.map(word).join(' ')}`;
}

export const systemd: Manager = {
  file: () => join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'systemd/user', UNIT),
  definition: ({ command, home }) => `[Unit]
Description=Zonegate, which checks the tool calls of AI agents
# Every guard refuses while it is down, so systemd must never give up on it.
StartLimitIntervalSec=0

[Service]
ExecStart=${commandLine(command)}
Environment=${word(`ZONEGATE_HOME=${home}`)}
Restart=always
RestartSec=2

[Install]
WantedBy=default.target
`,
  async start() {
    systemctl('daemon-reload');
    systemctl('enable', UNIT);
    systemctl('restart', UNIT);
  },
  stop: async () => systemctl('disable', '--now', UNIT),
  logCommand: () => `journalctl --user --unit ${UNIT}`,
};
