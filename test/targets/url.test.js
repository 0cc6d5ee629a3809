import { expect, test } from 'vitest';
import { parseUrl } from '../../src/targets/kinds/url.js';

test.each([
  ['Docs.Example', 'https://docs.example/'],
  ['docs.example:8443/a/./b/../c?x=1#top', 'https://docs.example:8443/a/c?x=1'],
  ['HTTP://bücher.example.:80/a b', 'http://xn--bcher-kva.example/a%20b'],
  ['https://code.example/api/group%2Fapp', 'https://code.example/api/group%2Fapp'],
  ['https://d.example/@ann?next=a@b', 'https://d.example/@ann?next=a@b'],
])('%s is %s', (spelling, canonical) => {
  expect(parseUrl(spelling).value).toBe(canonical);
});

test.each([
  'https://good.example@other.example/',
  'https://good.example\\@other.example/',
  'https://good.example/a\\..\\b',
  'https:other.example',
  'https:///other.example',
  'https://good.example/a/%2e%2e%2fb',
  'https://good.example/a/..;/b',
  'https://good.\nexample/',
  'https://good.example/ https://other.example/',
  'https://',
])('%j is invalid', (spelling) => {
  expect(() => parseUrl(spelling)).toThrow(/control character|differently|not a URL/);
});

test.each([
  ...['localhost', 'a.LOCALHOST.', '127.1', '0x7f000001', '2130706433', '0', '[::1]', '[::ffff:127.0.0.1]', '[::]'],
  ...[
    '10.1.2.3',
    '172.31.0.1',
    '192.168.0.1',
    '169.254.0.1',
    '100.64.0.1',
    '[fd00::1]',
    '[fe80::1]',
    '[64:ff9b::a00:1]',
  ],
  ...['printer', 'db.internal', 'nas.local', '１２７.０.０.１'],
])('%s is not public', (host) => {
  expect(parseUrl(`http://${host}/`).public).toBe(false);
});

test.each(['news.example', 'localhost.example', '172.32.0.1', '203.0.113.5', '[2001:db8::1]'])(
  '%s is public',
  (host) => {
    expect(parseUrl(`http://${host}/`).public).toBe(true);
    expect(parseUrl(`ftp://${host}/`).public).toBe(false);
  },
);
