#!/usr/bin/env node
const args = process.argv.slice(2);
const [command, host, flag, file] = args;
const isPlain = args.length === 2 || (args.length === 4 && flag === '--connection');

// The hook starts before every tool call, so it skips the parser of command lines.
if (command === 'hook' && host === 'claude-code' && isPlain) {
  await (await import('../adapters/claude-code/hook.js')).runHook(file);
} else {
  process.exitCode = await (await import('./program.js')).run(args);
}

export {};
