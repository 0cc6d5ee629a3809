import fc from 'fast-check';
import { expect, test } from 'vitest';
import { targetSchema } from '../../src/schema/target.js';
import { limits } from '../../src/util/limits.js';
import { commandLine, garbledLine } from './lines.js';
import { analyze, shipped } from './support.js';

const CWD = '/no-such-folder';
const options = { seed: 1, numRuns: 1000 };

const token = fc.oneof(
  fc.constantFrom(
    ...Object.keys(shipped),
    'sh',
    'env',
    'cd',
    'xargs',
    'eval',
    'export',
    '__proto__',
    'if',
    'for',
    'do',
  ),
  fc.constantFrom(
    ...'-c -e -i -o -- - --a=b -exec {} ; | && ( ) $( ` " \' <<E \n $x "$x" * ~ @a ../a {a,b} $(( [['.split(' '),
  ),
  fc.string({ unit: 'binary', maxLength: 4 }),
);
const anyLine = fc.oneof(
  commandLine,
  garbledLine,
  fc.array(token).map((tokens) => tokens.join(' ')),
  fc.array(token),
);

test('any input gives a bounded list of well-formed targets', () => {
  const property = fc.property(anyLine, (line) => {
    const targets = analyze(line, CWD).filter(({ tentative }) => !tentative);
    expect(targets.length).toBeLessThanOrEqual(limits.targetsPerScript);
    for (const target of targets) {
      targetSchema.parse(target);
      if (target.kind === 'command') expect(target.value.length).toBeLessThan(300);
    }
  });
  fc.assert(property, { ...options, numRuns: 3000 });
});

test('quoted text is data', () => {
  const property = fc.property(garbledLine, (text) => {
    const targets = analyze(`echo '${text.replaceAll("'", "'\\''")}'`, CWD);
    expect(targets.map(({ words, opaque }) => [words[0], opaque])).toEqual([['echo', undefined]]);
  });
  fc.assert(property, options);
});

test('nothing that comes before a program hides it', () => {
  const property = fc.property(commandLine, (line) => {
    const targets = analyze(`${line}\nlast`, CWD);
    expect(targets.some(({ words, invalid }) => invalid || words?.[0] === 'last' || words?.length === 0)).toBe(true);
  });
  fc.assert(property, options);
});
