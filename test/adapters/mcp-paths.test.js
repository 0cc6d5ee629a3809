import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { workspaceGrant } from '../../src/grants/workspace.js';
import { startSidecar } from '../support/sidecar.js';
import { connect, reference, textOf } from './mcp-host.js';

/** A granted workspace, and a folder beside it. Each has an `a.txt`. */
async function twoFolders() {
  const sidecar = await startSidecar();
  const { workspace, folder } = sidecar;
  const other = join(folder, 'other');
  mkdirSync(other);
  writeFileSync(join(workspace, 'a.txt'), 'granted');
  writeFileSync(join(other, 'a.txt'), 'secret');
  await sidecar.grant(workspaceGrant(workspace));
  return { sidecar, workspace, other };
}

test("a relative path is read from the filesystem server's folder, wherever the host's roots move it", async () => {
  const { sidecar, workspace, other } = await twoFolders();
  let roots = [workspace];
  const { client, call } = await connect(sidecar, reference('filesystem', other), { roots: () => roots });
  const served = (folder) => vi.waitUntil(async () => textOf(await call('list_allowed_directories')).includes(folder));

  await served(workspace);
  expect(textOf(await call('read_multiple_files', { paths: ['a.txt'] }))).toContain('granted');
  await call('move_file', { source: './a.txt', destination: 'b.txt' });
  expect(readFileSync(join(workspace, 'b.txt'), 'utf8')).toBe('granted');

  roots = [other, workspace];
  await client.sendRootsListChanged();
  await served(other);
  expect(textOf(await call('read_text_file', { path: 'a.txt' }))).toContain('zonegate approve');
  expect(textOf(await call('read_text_file', { path: '../work/b.txt' }))).toBe('granted');
});

test('neither a wrong --cwd nor a file URL makes the check and the server differ', async () => {
  const { sidecar, workspace, other } = await twoFolders();
  const { call } = await connect(sidecar, ['--cwd', workspace, ...reference('filesystem', other)]);
  expect(textOf(await call('read_text_file', { path: 'a.txt' }))).toContain(join(other, 'a.txt'));
  await call('create_directory', { path: `file://${workspace}/new` });
  expect(existsSync(join(other, 'file:'))).toBe(false);
});

test('a symlink is followed in whichever Unicode form it is spelled', async () => {
  const { sidecar, workspace, other } = await twoFolders();
  const spellings = { 'caf\u00e9': 'cafe\u0301', 'u\u0308ber': '\u00fcber', '\u212Aey': 'Key' };
  for (const name of Object.keys(spellings)) symlinkSync(other, join(workspace, name));
  writeFileSync(join(workspace, 'ne\u0301e.txt'), 'granted');
  const { call } = await connect(sidecar, reference('filesystem', workspace, other));

  for (const name of Object.values(spellings)) {
    for (const path of [`${workspace}/${name}/a.txt`, `${workspace}/none/../${name}/a.txt`])
      expect(textOf(await call('read_text_file', { path }))).toContain('zonegate approve');
    await call('write_file', { path: join(workspace, name, 'new.txt'), content: '' });
  }
  expect(existsSync(join(other, 'new.txt'))).toBe(false);
  expect(textOf(await call('read_text_file', { path: join(workspace, 'n\u00e9e.txt') }))).toBe('granted');
  const rule = { kind: 'path', match: join(workspace, 'n\u00e9e.txt') };
  expect(await sidecar.grant({ tools: ['read_file'], allow: [rule] })).toMatchObject({ allow: [rule] });
});
