import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { quoted } from '../../src/util/quote.js';
import { MAIN } from './cli.js';

/** Writes stand-ins for `systemctl` and `launchctl` into `bin`. They start the service with nothing but its home. */
export function standInManagers(bin, home) {
  const [log, pid] = [join(bin, 'calls'), join(bin, 'pid')];
  const run = `env -i ZONEGATE_HOME=${quoted(home)} ${quoted(process.execPath)} ${quoted(MAIN)} service run`;
  const script = `#!/bin/sh
    pid=${quoted(pid)}
    start() { cd /; ${run} >/dev/null 2>&1 & echo $! >"$pid"; }
    stop() {
      [ -f "$pid" ] || return 0
      kill "$(cat "$pid")"; rm "$pid"
      while [ -f ${quoted(join(home, 'server.json'))} ]; do sleep 0.05; done
    }
    [ "$1" = print ] || echo "$*" >>${quoted(log)}
    case "$*" in
      print*) [ -f "$pid" ] ;;
      bootstrap*) [ ! -f "$pid" ] && start ;;
      '--user restart'*) stop; start ;;
      bootout* | '--user disable --now'*) stop ;;
    esac`;
  mkdirSync(bin, { recursive: true });
  for (const name of ['systemctl', 'launchctl']) writeFileSync(join(bin, name), script, { mode: 0o755 });
  onTestFinished(() => {
    try {
      process.kill(Number(readFileSync(pid, 'utf8')), 'SIGKILL');
    } catch (error) {
      if (!['ENOENT', 'ESRCH'].includes(error.code)) throw error;
    }
  });
  return () => (existsSync(log) ? readFileSync(log, 'utf8').trimEnd().split('\n') : []);
}
