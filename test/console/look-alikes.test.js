import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cautionOn, piecesOf } from '../../src/console/look-alikes.js';

const marksIn = (text, isDestination) => piecesOf(text, isDestination).flatMap(({ mark }) => mark ?? []);

test.each([
  'Grüße, José',
  'Привет, мир',
  '東京へ、PDFを送る。',
  'a family 👨‍👩‍👧',
  'one\n\ttwo',
  '\u3000\u3000你好。\n\u3000\u3000PDF在此\u3000请看',
])('%j is left alone', (text) => {
  expect(marksIn(text)).toEqual([]);
});

test.each([
  ['p\u0430ypal', 'look-alike'],
  ['\uff41cme', 'look-alike'],
  ['pay\u200bpal', 'invisible'],
  ['a\u202etxt', 'invisible'],
  ['tag\u{e0041}', 'invisible'],
  ['a\u00a0b', 'invisible'],
  ['rm\u3000-rf 文件', 'invisible'],
])('%j has one %s character', (text, mark) => {
  expect(marksIn(text)).toEqual([mark]);
});

test('a destination is held to more than prose', () => {
  expect(marksIn('\u043e\u0440\u0455', true)).toHaveLength(3);
  expect(marksIn('山田\u3000太郎', true)).toHaveLength(1);
  expect(cautionOn('ann@xn--cme-5cd.example')).toContain('international');
  expect(cautionOn('/home/josé/東京.txt')).toBeUndefined();
});

test('marking loses nothing, and leaves no control character unmarked', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => {
      const pieces = piecesOf(text, true);
      expect(pieces.map((piece) => piece.text).join('')).toBe(text);
      for (const piece of pieces) if (!piece.mark) expect(piece.text).not.toMatch(/(?![\t\n])[\p{Cc}\p{Cf}]/u);
    }),
    { seed: 6 },
  );
});
