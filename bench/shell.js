// How long the analysis of a command line takes, and how that grows with its length.
import { fileURLToPath } from 'node:url';
import { defaultBundle } from '../dist/policy/bundle.js';
import { localFileSystem, snapshotOf } from '../dist/targets/kinds/file-system.js';
import { analyzeCommand } from '../dist/targets/shell/analyze.js';

const { programs } = defaultBundle().declarations;
const cwd = fileURLToPath(new URL('..', import.meta.url));

function median(line, runs) {
  const times = Array.from({ length: runs }, () => {
    const start = performance.now();
    analyzeCommand(line, { programs, param: 'command', place: { files: snapshotOf(localFileSystem), cwd } });
    return performance.now() - start;
  });
  return times.sort((a, b) => a - b)[runs >> 1].toPrecision(2);
}

const filled = (text, chars) => text.repeat(chars / text.length);
const STEP = 'cd src; grep -n x index.ts | sort > found.txt\n';

const cases = [
  ['git status', 'git status', 2001],
  ['a pipeline of three', 'grep -rn TODO src | sort | head -20', 2001],
  ['a glob', 'wc -l src/shell/*.ts', 2001],
  ['a here-document of 1 MB', `cat > a.txt <<'EOF'\n${filled('some text\n', 1e6)}EOF`, 11],
  ['a script of 200 lines', STEP.repeat(200), 21],
  ['the same, to 100 kB', filled(STEP, 1e5), 5],
  ['the same, to 1 MB', filled(STEP, 1e6), 3],
];
console.table(cases.map(([name, line, runs]) => ({ line: name, 'median ms': Number(median(line, runs)) })));
