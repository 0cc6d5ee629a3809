import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { escapeUTF8 } from 'entities';
import { quoted } from '../../util/quote.js';
import { SECOND } from '../../util/time.js';
import { control, type Manager, succeeds } from './manager.js';

const LABEL = 'zonegate.sidecar';
// After this long launchd kills a service that has not ended.
const EXIT_TIMEOUT = 20 * SECOND;

const domain = (): string => `gui/${userInfo().uid}`;
const target = (): string => `${domain()}/${LABEL}`;
const isLoaded = (): boolean => succeeds('launchctl', 'print', target());
const logFile = (home: string): string => join(home, 'service.log');
const string = (text: string): string => `<string>${escapeUTF8(text)}</string>`;

export const launchd: Manager = {
  file: () => join(homedir(), 'Library/LaunchAgents', `${LABEL}.plist`),
  definition: ({ command, home }) => `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${string(LABEL)}
  <key>ProgramArguments</key>
  <array>
    ${command.map(string).join('\n    ')}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    <key>ZONEGATE_HOME</key>${string(home)}
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><true/>
  <!-- Each tool call waits for it, so it must not be throttled as background work. -->
  <key>ProcessType</key><string>Interactive</string>
  <key>StandardErrorPath</key>${string(logFile(home))}
</dict>
</plist>
`,
  async start() {
    await launchd.stop();
    control('launchctl', 'enable', target());
    control('launchctl', 'bootstrap', domain(), launchd.file());
  },
  async stop() {
    if (!isLoaded()) return;
    control('launchctl', 'bootout', target());
    // `bootout` may return before the service has ended, and until then `bootstrap` fails.
    const deadline = Date.now() + EXIT_TIMEOUT;
    while (isLoaded() && Date.now() < deadline) await setTimeout(100);
  },
  logCommand: ({ home }) => `tail ${quoted(logFile(home))}`,
};
