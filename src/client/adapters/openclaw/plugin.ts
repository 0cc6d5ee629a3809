import { Zonegate } from '../../index.js';
import { readConnection } from '../connect.js';
import { Guard, OPENCLAW_GUARD } from './guard.js';
import type { PluginApi } from './host.js';

// OpenClaw gives a hook 15 seconds.
const TIMEOUT = 6000;

// OpenClaw loads a plugin several times in one process, and all its hooks must share what they know.
const GUARDS = Symbol.for('zonegate.openclaw');
const shared = globalThis as { [GUARDS]?: Map<string | undefined, Guard> };
shared[GUARDS] ??= new Map();
const guards = shared[GUARDS];

/** Connects at first use: if `register` threw, OpenClaw would go on with no guard at all. */
function lazily(file: string | undefined): () => Zonegate {
  let zonegate: Zonegate | undefined;
  return () => {
    zonegate ??= new Zonegate({ ...readConnection(file), timeout: TIMEOUT });
    return zonegate;
  };
}

function register(api: PluginApi): void {
  const file = api.pluginConfig?.connection;
  const connect = lazily(file);
  const guard = guards.get(file) ?? new Guard(connect);
  guards.set(file, guard);
  const warn = (error: Error): undefined => void api.logger.warn(`zonegate: ${error.message}`);

  api.on('before_tool_call', (event, context) => guard.check(event, context));
  api.on('after_tool_call', (event, context) => guard.finished(event, context));
  api.registerAgentToolResultMiddleware((event, context) => guard.finished(event, context).catch(warn), {
    runtimes: ['openclaw'],
  });

  api.on('message_received', (message, context) => guard.received(message, context));
  api.on('before_prompt_build', ({ prompt }, context) => guard.building(prompt, context));
  api.on('before_agent_run', async (run, context) => {
    await guard.turn(run, context).catch(warn);
    return { outcome: 'pass' };
  });
  api.on('subagent_spawned', ({ childSessionKey }, context) => guard.spawned(childSessionKey, context));

  api.on('message_sending', async ({ content }, context) => {
    const noted = await guard.noted(content, context);
    return noted && { content: noted };
  });
  api.on('reply_payload_sending', async ({ payload, sessionKey }, context) => {
    const noted = await guard.noted(payload.text ?? '', { sessionKey: sessionKey ?? context.sessionKey });
    return noted && { payload: { ...payload, text: noted } };
  });

  if (api.registrationMode === 'full') {
    Promise.resolve()
      .then(() => connect().connection.checkIn(OPENCLAW_GUARD, 'start'))
      .catch(warn);
  }
}

export default { id: 'zonegate', name: 'Zonegate', register };
