import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

test.each(['tsconfig.json', 'tsconfig.ai7.json'])(
  "a user's program type-checks against what is published, with %s",
  (project) => {
    const cwd = fileURLToPath(new URL('types', import.meta.url));
    const tsc = fileURLToPath(new URL('../../node_modules/typescript/bin/tsc', import.meta.url));
    expect(spawnSync(process.execPath, [tsc, '--project', project], { cwd, encoding: 'utf8' })).toMatchObject({
      status: 0,
      stdout: '',
    });
  },
);
