#!/usr/bin/env node
import './refuse-windows.js';
import { createRequire } from 'node:module';

const args = process.argv.slice(2);
const [command, host, flag, file] = args;
const isPlain = args.length === 2 || (args.length === 4 && flag === '--connection');

// The hook starts before every tool call, so it skips the parser of command lines, and the build makes it one file.
if (command === 'hook' && host === 'claude-code' && isPlain) {
  const hook: typeof import('../adapters/claude-code/hook.js') = createRequire(import.meta.url)('./hook.cjs');
  await hook.runHook(file);
} else {
  // Under `npm start` one Ctrl-C comes twice, from the terminal and from npm. The second must not cut the stop short.
  if (command === 'serve' && process.env.npm_lifecycle_event === 'start') {
    // Loaded first, so that the sidecar listens too by the time that a signal can come.
    await Promise.all([import('./program.js'), import('./commands/serve.js')]);
    process.on('SIGINT', () => {});
  }
  process.exitCode = await (await import('./program.js')).run(args);
}
