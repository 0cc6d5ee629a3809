import { expect, test } from 'vitest';
import { startSidecar } from '../support/sidecar.js';
import { cliFor, poisonedWeek } from './support.js';

test('last week is listed, counted and paged, with grants in the same log', async () => {
  const sidecar = await startSidecar();
  const { denial, allowed } = await poisonedWeek(sidecar);
  const cli = await cliFor(sidecar);
  const json = async (...args) => JSON.parse(await cli.output('audit', '--json', ...args));
  const [denied, older, all, summary, page, wrong] = await Promise.all([
    json('--denied', '--since', '7d', '--reason', 'untrusted_origin'),
    json('--until', '1d'),
    json('--all', '--agent', 'default'),
    json('--summary'),
    cli.run(['audit', '--limit', '1']),
    cli.run(['audit', '--since', '2030-02-30']),
  ]);
  expect(denied).toMatchObject([{ id: denial.id }]);
  expect(older).toEqual([]);
  expect(all.map(({ type }) => type)).toEqual(['decision', 'decision', 'recall', 'grant', 'record_written']);
  expect(summary).toMatchObject({ allow: 1, deny: 1, reasons: [{ code: 'untrusted_origin', count: 1 }] });
  expect(page.stderr).toContain(`--before ${allowed.id}`);
  expect(wrong).toMatchObject({ status: 2, stderr: expect.stringContaining('--since') });
});

test('text from outsiders stays text in a terminal and in a spreadsheet', async () => {
  const sidecar = await startSidecar();
  const hostile = '\x1b[2J\x9b\u202e\r\nforged line';
  await sidecar.report({ type: 'content', source: 'mail:\u202e1', text: `${hostile} #fin\u0430nce` });
  const { id } = await sidecar.check(
    '=HYPERLINK("x")',
    { channel: 'fin\u0430nce', text: hostile },
    { session: '@a;=1+1' },
  );
  const cli = await cliFor(sidecar);
  const commands = [['explain', id], ['audit'], ['approvals'], ['trace', '#fin\u0430nce'], ['audit', 'export']];
  const [csv, ...outputs] = await Promise.all(
    [['audit', 'export', '--format', 'csv', '--denied'], ...commands].map((args) => cli.output(...args)),
  );
  for (const output of [...outputs, csv.replaceAll('\r\n', '\n')]) {
    expect(output).not.toMatch(/(?!\n)[\p{Cc}\p{Cf}]|^forged/mu);
  }
  expect(outputs[0]).toContain('look-alike U+0430');
  expect(csv.split('\r\n')).toHaveLength(2);
  expect(csv).toContain(`"'@a;=1+1","executor","'=HYPERLINK(""x"")"`);
});
