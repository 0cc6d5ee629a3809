import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { randomSource } from './workload.js';

const PACKAGES = fileURLToPath(new URL('../../node_modules', import.meta.url));
const LONGEST_FILE = 100_000;
const SOURCE_CODE = /(?<!\.min|\.d)\.[cm]?[jt]s$/;

/** The different files of the installed packages whose names fit `pattern`, in a fixed random order. */
function* filesNamed(pattern) {
  const random = randomSource(5);
  const paths = readdirSync(PACKAGES, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && pattern.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
  const seen = new Set();
  while (paths.length > 0) {
    const text = readFileSync(paths.splice(random(paths.length), 1)[0], 'utf8').slice(0, LONGEST_FILE);
    if (!seen.has(text)) yield text;
    seen.add(text);
  }
}

/** The next of `files`, as many as make `bytes`. */
function take(files, bytes) {
  const texts = [];
  for (let size = 0; size < bytes; size += Buffer.byteLength(texts.at(-1))) {
    const { value, done } = files.next();
    if (done) break;
    texts.push(value);
  }
  return texts;
}

const unreadCode = filesNamed(SOURCE_CODE);

/** Real code, and each time other code. */
export function sourceCode(bytes) {
  return take(unreadCode, bytes).join('\n').slice(0, bytes);
}

/** Manuals, source code and JSON, mixed as 2 to 2 to 1. */
export function realTexts(bytes) {
  const random = randomSource(7);
  const shares = [
    [/\.md$/, 0.4],
    [SOURCE_CODE, 0.4],
    [/\.json$/, 0.2],
  ];
  return shares
    .flatMap(([pattern, share]) => take(filesNamed(pattern), share * bytes))
    .map((text) => [random(1e9), text])
    .sort(([a], [b]) => a - b)
    .map(([, text]) => text);
}
