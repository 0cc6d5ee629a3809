import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { linkHash } from '../../src/log/chain.js';
import { ChainCheck } from '../../src/log/verify.js';
import { sha256 } from '../../src/util/digest.js';
import { startSidecar } from '../support/sidecar.js';
import { cliFor, poisonedWeek, sql } from './support.js';

async function withLog() {
  const sidecar = await startSidecar();
  for (let n = 1; n <= 5; n++) await sidecar.check('share', { to: `p${n}@acme.example`, 2: 'é\u202e\u2028' });
  return sidecar;
}

async function verdictOf(sidecar, heads) {
  const { body } = await sidecar.admin.post('/v1/audit/verify').send({ heads }).responseType('blob').expect(200);
  return JSON.parse(String(body).trim().split('\n').at(-1));
}

const row = (builder, seq) => builder.where('agent', '=', 'default').where('seq', '=', seq);
const update = (seq, change) => (db) => row(db.updateTable('audit').set(change), seq);
const remove = (seq) => (db) => row(db.deleteFrom('audit'), seq);

test.each([
  [
    'an edited record',
    [update(3, ({ fn, val }) => ({ record: fn('replace', ['record', val('ask'), val('allow')]) }))],
    /record 3 .* edited/,
  ],
  ['edited arguments', [update(3, { body: '{}' })], /record 3 .* arguments edited/],
  ['a decision hidden under another type', [update(3, { type: 'grant' })], /record 3 .* columns differ/],
  ['a removed record', [remove(3)], /record 3 is missing/],
  ['a removed first record', [remove(1)], /record 1 is missing/],
  ['two swapped records', [update(2, { seq: 9 }), update(3, { seq: 2 }), update(9, { seq: 3 })], /record 2 .* moved/],
  ['a record moved before the start', [update(5, { seq: -1 })], /out of order/],
])('verification finds %s', async (_, changes, problem) => {
  const sidecar = await withLog();
  expect(await verdictOf(sidecar)).toMatchObject({ intact: true, problems: [] });
  for (const change of changes) await sql(sidecar, change);
  const { intact, problems } = await verdictOf(sidecar);
  expect(intact).toBe(false);
  expect(problems[0]).toMatch(problem);
});

test('only a checkpoint shows a chain that was rewritten with new hashes, or removed whole', async () => {
  const sidecar = await withLog();
  const { heads } = await verdictOf(sidecar);
  const [fourth, fifth] = await sql(sidecar, (db) =>
    db.selectFrom('audit').selectAll().where('seq', '>', 3).orderBy('seq'),
  );
  const record = fifth.record.replaceAll('p5@', 'p6@');
  await sql(sidecar, update(5, { record, hash: linkHash(fourth.hash, sha256(record)) }));
  expect((await verdictOf(sidecar)).intact).toBe(true);
  expect((await verdictOf(sidecar, heads)).problems).toEqual([expect.stringContaining('rewritten')]);
  await sql(sidecar, (db) => db.deleteFrom('audit').where('agent', '=', 'default'));
  expect((await verdictOf(sidecar, heads)).problems).toEqual([expect.stringContaining('records 1 to 5 are missing')]);
});

test('any loss, swap or edit of a line shows in an export', async () => {
  const sidecar = await startSidecar();
  await poisonedWeek(sidecar);
  const { heads } = await verdictOf(sidecar);
  const { body } = await sidecar.admin.get('/v1/audit/export?agent=default').responseType('blob');
  const lines = String(body).trim().split('\n');
  const isIntact = (given) => {
    const check = new ChainCheck(heads.filter(({ agent }) => agent === 'default'));
    for (const [index, line] of given.entries()) check.addLine(line, index + 1);
    return check.finish().intact;
  };
  expect(isIntact(lines)).toBe(true);
  fc.assert(
    fc.property(fc.nat(lines.length - 1), fc.nat(), (n, place) => {
      const other = (n + 1) % lines.length;
      const at = place % lines[n].length;
      const edited = lines[n].slice(0, at) + (lines[n][at] === '7' ? '8' : '7') + lines[n].slice(at + 1);
      expect(isIntact(lines.toSpliced(n, 1))).toBe(false);
      expect(isIntact(lines.with(n, lines[other]).with(other, lines[n]))).toBe(false);
      expect(isIntact(lines.with(n, edited))).toBe(false);
    }),
    { seed: 6, numRuns: 300 },
  );
});

test('an auditor checks an export and the store against a signed checkpoint', async () => {
  const sidecar = await withLog();
  const cli = await cliFor(sidecar, { signs: true });
  const save = (name, content) => writeFileSync(join(cli.folder, name), content);
  const checkpoint = await cli.output('audit', 'checkpoint');
  save('head.jwt', `\ufeff${checkpoint}\r\n`);
  save('key.json', await cli.output('key', 'public'));
  await cli.output('audit', 'export', '-o', 'log.jsonl');
  save('windows.jsonl', `\ufeff${readFileSync(join(cli.folder, 'log.jsonl'), 'utf8').replaceAll('\n', '\r\n\r\n')}`);
  const offline = ['audit', 'verify', 'windows.jsonl', '--checkpoint', 'head.jwt', '--key', 'key.json'];
  expect(await cli.output(...offline)).toContain('agree with the checkpoint');

  await sql(sidecar, remove(5));
  expect(await cli.run(['audit', 'verify', '--checkpoint', 'head.jwt'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('the tail was cut: record 5 is missing'),
  });
  expect(await cli.run(['audit', 'checkpoint', '--checkpoint', 'head.jwt'])).toMatchObject({ status: 1, stdout: '' });

  const [header, claims, signature] = checkpoint.split('.');
  const emptied = JSON.stringify({ ...JSON.parse(Buffer.from(claims, 'base64url')), heads: [] });
  save('head.jwt', [header, Buffer.from(emptied).toString('base64url'), signature].join('.'));
  expect(await cli.run(offline)).toMatchObject({ status: 1, stderr: expect.stringContaining('is refused') });
});
