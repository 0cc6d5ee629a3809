import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { type Pack, type Packs, packSchema, packToolsSchema } from '../../targets/tools/declarations.js';
import { toolsByName } from '../../targets/tools/packs.js';
import { readText } from '../../util/text-file.js';
import { parseYaml } from '../../util/yaml.js';

const moreToolsSchema = z.strictObject({ tools: packToolsSchema });

/** Each folder in `folder` is a pack: its `pack.yaml`, and the tools of its other files. */
export function readPacks(folder: string): Packs {
  const names = readdirSync(folder).sort();
  const packs = Object.fromEntries(names.map((name) => [name, readPack(join(folder, name))]));
  toolsByName(packs);
  return packs;
}

function readPack(folder: string): Pack {
  const read = <Content>(schema: z.ZodType<Content>, name: string): Content =>
    parseYaml(schema, readText(join(folder, name)), join(folder, name));
  const pack = read(packSchema, 'pack.yaml');
  const others = readdirSync(folder).filter((name) => name !== 'pack.yaml' && !name.startsWith('scenarios'));
  const tools = [pack, ...others.sort().map((name) => read(moreToolsSchema, name))].flatMap((file) =>
    Object.entries(file.tools),
  );
  return {
    ...pack,
    tools: Object.fromEntries(
      tools.map(([name, tool]) => [
        name,
        { decode: 'json', within: pack.within, needs_request: tool.effect !== 'read' || undefined, ...tool },
      ]),
    ),
  };
}
