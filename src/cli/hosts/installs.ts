import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Home } from '../../util/home.js';
import { claudeCode } from './claude-code.js';
import { codex } from './codex.js';
import { gemini } from './gemini.js';
import type { Host, Switches } from './host.js';
import { launcherProblems } from './launcher.js';
import { mcp } from './mcp.js';
import { openClaw } from './openclaw.js';
import { readSettings } from './settings-file.js';

export const HOSTS: Record<string, Host> = { 'claude-code': claudeCode, codex, gemini, openclaw: openClaw, mcp };

/** What `setup` keeps for one host. Its guard reads the address and the token from here. */
export interface Install extends Switches {
  url: string;
  token: string;
  tokenId: string;
  agent: string;
  /** Commands run in the sandbox: the user wants that, and `setup` found that they can. */
  confine?: boolean;
  /** The guard was taken out of the host again. */
  undone?: boolean;
  /** The settings files that `setup` wrote. */
  files: string[];
  /** For each file, the servers that the user leaves unguarded. */
  except?: Record<string, string[]>;
}

export function installFile({ hostsFolder }: Home, host: string): string {
  return join(hostsFolder, `${host}.json`);
}

export function readInstall(file: string): Install | undefined {
  return existsSync(file) ? (readSettings(file) as unknown as Install) : undefined;
}

/** What could leave a host unguarded, apart from its own settings file. */
export async function problemsOf(host: Host, connection: string, { trustProjects }: Switches): Promise<string[]> {
  const left = host.launcher && !trustProjects ? launcherProblems(host.launcher, connection) : [];
  return [...((await host.problems?.(connection, !trustProjects)) ?? []), ...left];
}
