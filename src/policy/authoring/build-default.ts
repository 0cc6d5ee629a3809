import { writeFileSync } from 'node:fs';
import { DEFAULT_BUNDLE } from '../bundle.js';
import { buildBase } from './base.js';

for (const [name, text] of Object.entries(buildBase())) writeFileSync(new URL(name, DEFAULT_BUNDLE), text);
