import { LRUCache } from 'lru-cache';
import { connectingTool } from '../schema/sandbox.js';
import { nameInPack } from '../targets/tools/packs.js';
import { regexOf } from './patterns.js';

const patterns = new LRUCache<string, RegExp>({ max: 10_000, memoMethod: (glob) => new RegExp(regexOf(glob, '.*')) });

/** Whether an entry of a grant's `tools` stands for a tool. */
export function namesTool(glob: string, tool: string, pack: string | undefined): boolean {
  const names = patterns.get(glob) ?? patterns.memo(glob);
  const name = glob.startsWith('pack:') ? pack && nameInPack(pack, tool) : tool;
  const connecting = connectingTool(tool);
  return Boolean(name && (names.test(name) || (connecting && names.test(connecting))));
}
