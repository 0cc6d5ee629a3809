import { claudeCodeHooks } from '../claude-code/events.js';
import { codexHooks } from '../codex/events.js';
import { geminiHooks } from '../gemini/events.js';
import type { HookHost } from './host.js';

export const HOOK_HOSTS: HookHost[] = [claudeCodeHooks, codexHooks, geminiHooks];
