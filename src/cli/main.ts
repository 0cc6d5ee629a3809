#!/usr/bin/env node
import './refuse-windows.js';
import { createRequire } from 'node:module';

const args = process.argv.slice(2);
const [command, host, flag, file] = args;
const isPlain = args.length === 2 || (args.length === 4 && flag === '--connection');
const plainExec = command === 'exec' && (await import('./plain-exec.js')).parsePlainExec(args.slice(1));

// The hook starts before every tool call, so it skips the parser of command lines, and the build makes it one file.
if (command === 'hook' && host && !host.startsWith('-') && isPlain) {
  const hook: typeof import('../client/adapters/hooks/main.js') = createRequire(import.meta.url)('./hook.cjs');
  await hook.runHook(host, file);
} else if (plainExec) {
  const bundle: typeof import('../sandbox/exec.js') = createRequire(import.meta.url)('./exec.cjs');
  process.exitCode = await bundle.exec(plainExec.line, plainExec.options);
} else {
  process.exitCode = await (await import('./program.js')).run(args);
}
