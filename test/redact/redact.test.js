import fc from 'fast-check';
import { expect, test } from 'vitest';
import { redact, redactText } from '../../src/targets/redact/redact.js';
import { isShortened, shorten } from '../../src/targets/redact/shorten.js';

const RANDOM = 'Q7vXk2LpR9sTb4NwYc8HfJ3mZd6GaE1u';
const seeded = { seed: 6, numRuns: 500 };

// Each ⟦part⟧ must go, and all else must stay.
test.each([
  'password=⟦hunter2⟧',
  'DB_PASSWORD=⟦pa$$w0rd!⟧ npm start',
  'export STRIPE_KEY="⟦abc123⟧"',
  `AWS_SECRET_ACCESS_KEY=⟦/${RANDOM}+x⟧ aws s3 ls`,
  `aws configure set aws_secret_access_key ⟦${RANDOM}⟧`,
  'Password: ⟦swordfish⟧',
  'tool --password ⟦P\\@ss⟧ x --token \\\n  ⟦abc⟧',
  'postgres://bob:⟦Kx/9m⟧@db.example/x',
  "curl -u 'bob:⟦a b&c⟧' https://api.example",
  'DB_PASSWORD=⟦Ab&cd⟧ && ls',
  'password=⟦correct.horse⟧ --secret ⟦/Kx9mQ2v⟧ token: ⟦P@ssw0rd.1x⟧',
  `ssh db.example "login --password '⟦correct horse⟧'"`,
  '**Password:** ⟦P@ssw0rd⟧',
  'api_key = "⟦abc def⟧"',
  'My password is ⟦swordfish⟧.',
  'Your API key is ⟦k1-abcdef⟧, keep it safe',
  '{"user":"ann","password":"⟦correct horse; battery⟧","n":1}',
  '"{\\"token\\":\\"⟦abc123⟧\\"}"',
  `curl -d '{"password":"⟦a b&c⟧"}' https://api.example/login`,
  "PGPASSWORD='⟦a&b$c;d⟧' psql -h db.example",
  'tool --api-key ⟦abc123⟧ --to ann@acme.example',
  'tool --password=⟦swordfish⟧; ls',
  'mysql -u root -p⟦hunter2⟧ shop',
  'sshpass -p ⟦hunter2⟧ ssh db.example',
  'docker login -u ann -p ⟦hunter2⟧ registry.example',
  'curl -u ann:⟦hunter2⟧ https://api.example',
  `curl -H "Authorization: Bearer ⟦${RANDOM}⟧" https://api.example`,
  '{"Authorization": "Basic ⟦YWxhZGRpbjpvcGVuc2VzYW1l⟧"}',
  'Authorization: token ⟦abc123⟧',
  'X-Api-Key: ⟦abc123⟧',
  'Cookie: ⟦a=1⟧; session=⟦abc123⟧',
  'TOKEN=⟦abc123XYZ⟧; curl -H "Authorization: Bearer $TOKEN" https://api.example',
  'postgres://ann:⟦p@ss⟧@db.example:5432/shop',
  `git clone https://⟦ghp_${RANDOM}⟧@git.example/a.git`,
  'https://api.example/v1?access_token=⟦abc123⟧&to=ann&sig=⟦a%2Bb⟧',
  'token=https://api.example/?password=⟦abc123⟧',
  `https://hooks.slack.com/services/⟦T0/B0/${RANDOM}⟧`,
  `use ⟦sk-${RANDOM}⟧. Or ⟦zg_${RANDOM}⟧`,
  `⟦eyJ${RANDOM}.${RANDOM}.${RANDOM}⟧`,
  `-----BEGIN PRIVATE KEY-----\n⟦${RANDOM}\n${RANDOM}==⟧\n-----END PRIVATE KEY-----`,
  `-----BEGIN RSA PRIVATE KEY-----\\n⟦${RANDOM}\\n${RANDOM}⟧\\n-----END`,
])('the secret goes from %s', (marked) => {
  const clean = marked.replace(/⟦[^⟧]*⟧/g, '[redacted]');
  expect(redactText(marked.replace(/[⟦⟧]/g, ''))).toBe(clean);
  expect(redactText(clean)).toBe(clean);
});

test.each([
  'The password is required, and the token is expired.',
  'Basic information about the bearer of the key',
  'max_tokens=100 sort_key=name',
  'if (token === other) return',
  'docker run -u 1000:1000 app',
  'mysql -u root -p shop',
  'http://localhost:8080/a@b',
  'task-list-for-the-2nd-quarter',
  'password: ""',
])('ordinary text stays: %s', (text) => {
  expect(redactText(text)).toBe(text);
});

test('arguments lose their secrets at any depth, and the originals are reported', () => {
  const lost = [];
  const args = {
    to: 'ann@acme.example',
    login: { password: 'correct horse', pin: 1234, max_tokens: 9 },
    headers: [{ name: 'X-Api-Key', value: 'abc' }],
  };
  expect(redact(args, (original) => lost.push(original))).toEqual({
    to: 'ann@acme.example',
    login: { password: '[redacted]', pin: '[redacted]', max_tokens: 9 },
    headers: [{ name: 'X-Api-Key', value: '[redacted]' }],
  });
  expect(lost).toEqual(['correct horse', '1234', 'abc']);
});

test('a cut is always evident', () => {
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 2 }), fc.nat(400), (value, size) => {
      const wide = Object.fromEntries(Array.from({ length: size / 4 }, (_, n) => [`k${n}`, n]));
      for (const args of [{ value }, { text: 'a'.repeat(size) }, { list: Object.values(wide) }, wide]) {
        expect(isShortened(shorten(args))).toBe(JSON.stringify(shorten(args)) !== JSON.stringify(args));
      }
    }),
    { ...seeded, numRuns: 100 },
  );
});
