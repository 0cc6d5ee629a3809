import type { JsonObject } from '../../../util/json.js';

// The parts of OpenClaw's plugin API that the guard uses.

export interface Context {
  agentId?: string;
  sessionKey?: string;
  sessionId?: string;
  runId?: string;
  workspaceDir?: string;
  trigger?: string;
  channel?: string;
  messageProvider?: string;
  inputProvenance?: { kind?: string };
  requesterSessionKey?: string;
}

export interface Received {
  content: string;
  senderId?: string;
  replyToBody?: string;
}

export interface HostRun {
  prompt: string;
  messages?: { customType?: string; content?: unknown }[];
  senderId?: string;
  senderIsOwner?: boolean;
}

export interface ToolEvent {
  toolName: string;
  toolCallId?: string;
  toolKind?: string;
  params: JsonObject;
  result?: unknown;
  error?: string;
}

export type Resolution = 'allow-once' | 'allow-always' | 'deny' | 'timeout' | 'cancelled';

export interface HostEvents {
  message_received: Received;
  before_prompt_build: { prompt: string };
  before_agent_run: HostRun;
  before_tool_call: ToolEvent;
  after_tool_call: ToolEvent;
  subagent_spawned: { childSessionKey: string };
  message_sending: { content: string };
  reply_payload_sending: { payload: { text?: string }; sessionKey?: string };
}

export interface PluginApi {
  registrationMode?: string;
  pluginConfig?: { connection?: string };
  logger: { warn(message: string): void };
  on<Name extends keyof HostEvents>(name: Name, handler: (event: HostEvents[Name], context: Context) => unknown): void;
  registerAgentToolResultMiddleware(
    handler: (event: Omit<ToolEvent, 'params'>, context: Context) => Promise<void>,
    options: { runtimes: string[] },
  ): void;
}
