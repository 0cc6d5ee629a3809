import { openSync, readdirSync, readFileSync } from 'node:fs';

const CLOSE_ON_EXEC = 0o2000000;

/**
 * Extends a child's `stdio` so that it inherits nothing else. A host may have left a file or a socket open, and
 * Node can only put another descriptor in its place.
 */
export function andNothingElse<Entry>(stdio: Entry[]): (Entry | number | 'ignore')[] {
  if (process.platform !== 'linux') return stdio;
  const inherited = readdirSync('/proc/self/fd')
    .map(Number)
    .filter((descriptor) => descriptor >= stdio.length && isInherited(descriptor));
  if (inherited.length === 0) return stdio;
  const nothing = openSync('/dev/null', 'r');
  return Array.from(
    { length: Math.max(...inherited) + 1 },
    (_, descriptor) => stdio[descriptor] ?? (inherited.includes(descriptor) ? nothing : 'ignore'),
  );
}

function isInherited(descriptor: number): boolean {
  try {
    const [, flags = '0'] = /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/self/fdinfo/${descriptor}`, 'utf8')) ?? [];
    return (Number.parseInt(flags, 8) & CLOSE_ON_EXEC) === 0;
  } catch {
    // It was the listing's own.
    return false;
  }
}
