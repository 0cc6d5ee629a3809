import { writeFileSync } from 'node:fs';
import { buildBase } from './build/base.js';
import { DEFAULT_BUNDLE } from './bundle.js';

for (const [name, text] of Object.entries(buildBase())) writeFileSync(new URL(name, DEFAULT_BUNDLE), text);
