#!/usr/bin/env node
// npm links only a file that exists, and with scripts blocked nothing has built a clone yet.
import './build.js';

await import('../dist/cli/main.js');
