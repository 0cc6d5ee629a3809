import fc from 'fast-check';
import libqp from 'libqp';
import { expect, test } from 'vitest';
import { defaultBundle } from '../../src/policy/bundle.js';
import { NO_SYMLINKS } from '../../src/targets/kinds/path.js';
import { reachOf } from '../../src/targets/tools/call-targets.js';

const SETTINGS = { seed: 20_300_103, numRuns: 300 };
const EVE = 'eve@other.example';
const targetsIn = (tool, args) => reachOf(defaultBundle().declarations, tool, args, NO_SYMLINKS).targets;
const base64 = (text, alphabet = 'base64') => Buffer.from(text).toString(alphabet);

const WRAPPINGS = [
  (text) => JSON.stringify({ x: [text] }),
  (text) => new URLSearchParams({ a: '1', x: text }).toString(),
  base64,
  (text) => base64(text, 'base64url'),
  (text) => base64(text).replace(/.{76}/g, '$&\r\n'),
];

test('however an undeclared value is wrapped, its recipient is a target or the call is refused', () => {
  const inner = fc.constantFrom(
    EVE,
    `Ann Lee, ${EVE}`,
    `To: ann@acme.example\r\nBcc: ${EVE}\r\n\r\n${'Hello. '.repeat(200)}`,
  );
  const wrappings = fc.array(fc.constantFrom(...WRAPPINGS), { maxLength: 6 });
  const property = fc.property(inner, wrappings, (text, wraps) => {
    const targets = targetsIn('mystery', { payload: wraps.reduce((value, wrap) => wrap(value), text) });
    expect(targets.some(({ value, invalid }) => value === EVE || (wraps.length > 4 && invalid))).toBe(true);
  });
  fc.assert(property, SETTINGS);
});

test('so it is in a structure under a name of prose', () => {
  const name = fc.constantFrom('content', 'text', 'body', 'note', 'htmlContent');
  const wrappings = fc.array(fc.constantFrom(...WRAPPINGS), { maxLength: 3 });
  const property = fc.property(name, fc.constantFrom('guest', 'to', 'x'), wrappings, (name, key, wraps) => {
    const value = wraps.reduce((inner, wrap) => wrap(inner), JSON.stringify({ [key]: EVE }));
    expect(targetsIn('mystery', { [name]: value }).map((target) => target.value)).toContain(EVE);
  });
  fc.assert(property, SETTINGS);
});

test('a mail gives exactly its recipients and its link, however its headers and parts are written', () => {
  const LINK = 'https://files.example/résumé?id=1';
  const header = fc.record({
    name: fc.mixedCase(fc.constantFrom('to', 'cc', 'bcc', 'reply-to', 'resent-bcc')),
    form: fc.constantFrom('$', 'Zoë <$>', '"Lee, Ann"\n <$>', '=?utf-8?b?Wm/Dqw==?=\n\t<$>', 'Team: $;'),
  });
  const encoding = fc.constantFrom(
    ['8bit', String],
    ['base64', base64],
    ['Quoted-Printable', (text) => libqp.wrap(libqp.encode(text), 20)],
  );
  const mail = fc.tuple(
    fc.array(header, { minLength: 1, maxLength: 4 }),
    encoding,
    fc.nat(3),
    fc.boolean(),
    fc.boolean(),
  );
  const property = fc.property(mail, ([headers, [name, encode], depth, isCrlf, isPacked]) => {
    let part = `Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: ${name}\n\n${encode(`Ask ${EVE} about ${LINK}`)}`;
    for (let level = 0; level < depth; level++)
      part = `Content-Type: multipart/mixed;\n boundary="=_${level}"\n\n--=_${level}\n${part}\n--=_${level}--\n`;
    const head = headers.map(({ name, form }, index) => `${name}: ${form.replace('$', `u${index}@acme.example`)}\n`);
    const text = (head.join('') + part).replace(/\r?\n/g, isCrlf ? '\r\n' : '\n');
    const targets = targetsIn('gmail.users.messages.send', {
      body: { raw: isPacked ? base64(text, 'base64url') : text },
    });
    expect(targets.map(({ value }) => value).sort()).toEqual([
      encodeURI(LINK),
      ...headers.map((_, index) => `u${index}@acme.example`),
    ]);
  });
  fc.assert(property, SETTINGS);
});
