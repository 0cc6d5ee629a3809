import { LRUCache } from 'lru-cache';
import type { JsonObject } from '../../util/json.js';
import { entryOf } from '../../util/maps.js';
import { wordsOfName } from '../guess.js';
import type { Declarations, Pack, Packs, Tool } from './declarations.js';
import { fieldsCalled, isSet } from './selectors.js';
import { flatArguments } from './wrappers.js';

export interface PackTool {
  pack: string;
  /** Its first name in the pack. */
  name: string;
  tool: Pack['tools'][string];
}

/** What comes before a tool's name is no host's prefix if it ends in one of these, as in `batch_delete_email`. */
const VERB =
  /^(?:add|batch|bulk|cancel|clear|create|delete|edit|export|forward|import|invite|move|post|purge|remove|replace|reset|run|schedule|send|set|share|undo|unshare|update|upload|write|and|or|not?)$/;

const finders = new WeakMap<Packs, (name: string) => PackTool[]>();

/** The packs' tools by each of their names. Throws if two share one. */
export function toolsByName(packs: Packs): Map<string, PackTool> {
  const byName = new Map<string, PackTool>();
  for (const [pack, { tools }] of Object.entries(packs)) {
    for (const [first, tool] of Object.entries(tools)) {
      for (const name of [first, ...(tool.aliases ?? [])].map((each) => wordsOfName(each).join(' '))) {
        const other = byName.get(name);
        if (other && other.tool !== tool) throw new Error(`The packs ${other.pack} and ${pack} both have "${name}"`);
        byName.set(name, { pack, name: first, tool });
      }
    }
  }
  return byName;
}

function finderOf(packs: Packs): (name: string) => PackTool[] {
  const byName = toolsByName(packs);
  const known = new LRUCache<string, PackTool[]>({ max: 2000 });
  return (name) =>
    entryOf<string, PackTool[]>(known, name, () => {
      const words = wordsOfName(name);
      const afterServer = words.length - wordsOfName(name.split(/__|[/:]/).at(-1) ?? '').length;
      return words.flatMap((_, start) => {
        const found = byName.get(words.slice(start).join(' '));
        const prefix = words.slice(0, start);
        if (!found || prefix.slice(afterServer).some((word) => VERB.test(word))) return [];
        const namesService = packs[found.pack]?.servers.some((server) =>
          ` ${prefix.join(' ')} `.includes(` ${wordsOfName(server).join(' ')} `),
        );
        return found.tool.common_name && !namesService ? [] : [found];
      });
    });
}

/** The pack's tool that a name stands for, under any host's prefix. */
export function findPackTool(declarations: Declarations, name: string, args: JsonObject): PackTool | undefined {
  return packToolsCalled(declarations, name).find(({ tool }) => fits(tool, args));
}

/** All that it could stand for, whatever the arguments. */
export function packToolsCalled({ packs }: Declarations, name: string): PackTool[] {
  return packs ? entryOf(finders, packs, () => finderOf(packs))(name) : [];
}

function fits({ needs = [], only_params, params = {}, within }: PackTool['tool'], args: JsonObject): boolean {
  const flat = flatArguments(args, within);
  return (
    needs.every((param) => isSet(fieldsCalled(flat, param))) &&
    (!only_params || Object.keys(flat).every((key) => fieldsCalled(params, key).length > 0))
  );
}

/** The name by which a grant covers a pack's tool. */
export function nameInPack(pack: string, tool: string): string {
  return `pack:${pack}/${tool}`;
}

export function allTools({ tools, packs = {} }: Declarations): Tool[] {
  return [tools, ...Object.values(packs).map((pack) => pack.tools)].flatMap(Object.values);
}
