import { claudeCodeHooks } from '../claude-code/events.js';
import type { HookHost } from './host.js';

export const HOOK_HOSTS: HookHost[] = [claudeCodeHooks];
