import type { HookHost } from '../../client/adapters/hooks/host.js';
import { isObject, type JsonObject } from '../../util/json.js';
import { quoted } from '../../util/quote.js';
import { COMMAND, listAt, objectAt } from './host.js';

export function hookCommand({ name }: HookHost, connection: string): string {
  return `${COMMAND.map(quoted).join(' ')} hook ${name} --connection ${quoted(connection)}`;
}

/** An event's groups without Zonegate's hooks. */
function usersOwn(groups: unknown[], { name }: HookHost): unknown[] {
  const isOurs = (hook: unknown): boolean =>
    isObject(hook) && new RegExp(` hook ${name}\\b`).test(String(hook.command));
  return groups.flatMap((group) => {
    if (!isObject(group) || !Array.isArray(group.hooks) || !group.hooks.some(isOurs)) return [group];
    const rest = group.hooks.filter((hook) => !isOurs(hook));
    return rest.length > 0 ? [{ ...group, hooks: rest }] : [];
  });
}

/** Puts one hook under `hooks.EVENT` for each event that the host handles, in place of older ones. The user's own stay. */
export function addHooks(settings: JsonObject, host: HookHost, hookFor: (event: string) => object): void {
  const hooks = objectAt(settings, 'hooks');
  for (const event of Object.keys(host.handlers)) {
    const others = usersOwn(listAt(hooks, event), host);
    const ours = { hooks: [hookFor(event)] };
    const place = listAt(hooks, event).findIndex((group) => JSON.stringify(group) === JSON.stringify(ours));
    hooks[event] = others.toSpliced(place < 0 ? others.length : place, 0, ours);
  }
}

export function removeHooks(settings: JsonObject, host: HookHost): void {
  const hooks = objectAt(settings, 'hooks');
  for (const event of Object.keys(host.handlers)) {
    const others = usersOwn(listAt(hooks, event), host);
    if (others.length > 0) hooks[event] = others;
    else delete hooks[event];
  }
  if (Object.keys(hooks).length === 0) delete settings.hooks;
}
