import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readText } from '../../src/util/text-file.js';
import { scratchFolder } from '../support/scratch.js';

test.each(['\n', '\r\n', '\r'])('a file with a BOM and the line end %j reads as a clean one', (end) => {
  const file = join(scratchFolder(), 'rules.rego');
  writeFileSync(file, `\uFEFF# No pings.${end}${end}deny contains "no"${end}`);
  expect(readText(file)).toBe('# No pings.\n\ndeny contains "no"\n');
});
