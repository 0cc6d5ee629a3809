import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { extract } from 'tar';
import { z } from 'zod';
import { declarationsSchema, mergeDeclarations } from '../tools/declarations.js';
import { parseYaml } from '../yaml.js';
import { DEFAULT_BUNDLE, writeBundle } from './bundle.js';
import { configSchema } from './config.js';
import { inputSchema } from './input.js';

const policies = fileURLToPath(new URL('../../policies', import.meta.url));

function read<T>(schema: z.ZodType<T>, file: string): T {
  return parseYaml(schema, readFileSync(join(policies, file), 'utf8'), file);
}

function compileWasm(): string {
  const scratch = mkdtempSync(join(tmpdir(), 'zonegate-build-'));
  try {
    const file = join(scratch, 'bundle.tar.gz');
    // Source paths end up in the module, so they are relative.
    const args = ['build', '--target=wasm', '--ignore=*_test.rego', `--output=${file}`, 'zonegate'];
    execFileSync(process.env.ZONEGATE_OPA ?? 'opa', args, { cwd: policies, stdio: 'inherit' });
    extract({ file, cwd: scratch, sync: true });
    return readFileSync(join(scratch, 'policy.wasm'), 'base64');
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

const toolFiles = readdirSync(join(policies, 'tools')).sort();
const declarations = mergeDeclarations(...toolFiles.map((file) => read(declarationsSchema, join('tools', file))));
const config = read(configSchema, 'config.yaml');
writeFileSync(DEFAULT_BUNDLE, writeBundle({ format: 1, config, declarations, rules: {}, wasm: compileWasm() }));

const schema = z.toJSONSchema(inputSchema, { target: 'draft-7' });
writeFileSync(new URL('input.schema.json', DEFAULT_BUNDLE), `${JSON.stringify(schema, null, 2)}\n`);
