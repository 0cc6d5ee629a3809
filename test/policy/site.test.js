import { expect, test } from 'vitest';
import { defaultBundle } from '../../src/policy/bundle.js';
import { loadPolicy } from '../../src/policy/policy.js';

function codesFor(home, value) {
  const { engine } = loadPolicy(defaultBundle(), 0, { private: [home], readOnly: [], ports: [], userHome: '/home/u' });
  const target = { kind: 'path', value, param: 'path', effect: 'read', origins: ['user'], rules: [[0, 0]] };
  const grants = [{ id: 'g', counted: false, rules: [{ kind: 'path', below: '/' }] }];
  const input = {
    call: { role: 'executor', effect: 'read', carries_text: false },
    targets: [target],
    grants,
    approvals: [],
  };
  return engine.batch((evaluate) => evaluate(input)).reasons.map(({ code }) => code);
}

test('a home is protected whatever letters its path has', () => {
  const characters = Array.from({ length: 0x1f000 }, (_, point) => String.fromCodePoint(point));
  const letters = characters.filter((letter) => /[\p{Lu}\p{Lt}]/u.test(letter) || letter !== letter.toLowerCase());
  const homes = ['/home/ΝΙΚΟΣ', '/home/İpek'];
  for (let start = 0; start < letters.length; start += 50)
    homes.push(`/home/${letters.slice(start, start + 50).join('')}`);
  expect(homes.filter((home) => codesFor(home, `${home}/user.key`).join() !== 'protected')).toEqual([]);
});

test('a home is protected in any letter case, and its neighbour is not', () => {
  expect(codesFor('/home/Éva', '/HOME/éVA/user.key')).toEqual(['protected']);
  expect(codesFor('/home/Éva', '/home/Eva/user.key')).toEqual([]);
});

test.each([
  ['/home/\u00c9va', '/home/E\u0301va'],
  ['/home/strasse', '/home/STRA\u1e9eE'],
  ['/home/sofia', '/home/\u017fo\ufb01a'],
  ['/home/eva', '/home/e\u200cva'],
  ['/home/ΝΙΚΟΣ', '/home/νικοσ'],
])('%s is protected as %s', (home, spelling) => {
  expect(codesFor(home, `${spelling}/user.key`)).toEqual(['protected']);
});
