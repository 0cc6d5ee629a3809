// Runs in a worker, which the test caps in time and memory. It feeds generated text to all that reads untrusted text.
import assert from 'node:assert/strict';
import { workerData } from 'node:worker_threads';
import fc from 'fast-check';
import { lookupNamesOf } from '../../dist/origins/lookup-names.js';
import { namedIn } from '../../dist/origins/named.js';
import { phrasesIn } from '../../dist/origins/phrases.js';
import { rowsOf } from '../../dist/origins/rows.js';
import { Scan, textOf } from '../../dist/origins/scan.js';
import { defaultBundle } from '../../dist/policy/bundle.js';
import { parseValue } from '../../dist/targets/kinds/parse.js';
import { NO_SYMLINKS } from '../../dist/targets/kinds/path.js';
import { readable } from '../../dist/targets/kinds/text.js';
import { reachOf } from '../../dist/targets/tools/call-targets.js';
import { declarationsSchema } from '../../dist/targets/tools/declarations.js';
import { motif } from './motifs.js';

const KINDS = ['email', 'channel', 'path', 'url', 'id:x', 'text', 'patch', 'command', 'mime', 'id:phone', 'id:chat'];
const place = { ...NO_SYMLINKS, cwd: '/w' };
const declare = (tool) => ({
  ...defaultBundle().declarations,
  tools: declarationsSchema.parse({ tools: { tool } }).tools,
});
const everyKind = declare({ effect: 'send', params: Object.fromEntries(KINDS.map((kind) => [kind, kind])) });

function readAsEverything(text) {
  new Scan().read(text);
  namedIn(readable(text), true);
  Array.from(phrasesIn(text));
  return [...KINDS, 'undeclared'].flatMap((param) => reachOf(everyKind, 'tool', { [param]: text }, place).targets);
}

const selector = fc
  .array(fc.constantFrom('a', 'b', '*', '@keys', '__proto__'), { minLength: 1, maxLength: 3 })
  .map((steps) => steps.join('.'));
const json = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    motif(4),
    fc.jsonValue({ maxDepth: 0 }),
    fc.array(tie('value'), { maxLength: 3 }),
    tie('object'),
  ),
  object: fc.dictionary(
    fc.oneof(fc.constantFrom('a', 'b', 'to', 'email', '__proto__', 'constructor'), motif(2)),
    tie('value'),
    { maxKeys: 4 },
  ),
})).object;

const PROPERTIES = {
  'a canonical value parses to itself': [
    3000,
    fc.property(motif(12), (text) => {
      for (const target of readAsEverything(text).filter(
        ({ invalid, kind }) => !invalid && KINDS.slice(0, 5).includes(kind),
      )) {
        lookupNamesOf(target, 'read');
        assert.deepEqual(
          parseValue(target.kind, target.value, place).map(({ value }) => value),
          [target.value],
        );
      }
    }),
  ],
  'a long run of anything is read in linear time': [
    40,
    fc.property(motif(2), motif(3), (head, body) => void readAsEverything(head + body.repeat(60_000 / body.length))),
  ],
  'any selector walks any value': [
    1500,
    fc.property(selector, fc.constantFrom(...KINDS.slice(0, 5)), json, (path, kind, value) => {
      const declarations = declare({
        effect: 'send',
        params: { [path]: kind },
        returns: { [path]: { kind, origin: 'label' } },
      });
      reachOf(declarations, 'tool', value, place);
      for (const read of rowsOf(value, declarations.tools.tool, place).unread) read();
      new Scan().read(textOf(value));
    }),
  ],
};

const [numRuns, property] = PROPERTIES[workerData];
fc.assert(property, { seed: 20_300_101, numRuns });
