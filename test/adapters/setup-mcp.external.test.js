import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { failures, userWith } from './setup-user.js';

test('setup and doctor both fail for a server that stays unguarded, until the user accepts that', async () => {
  const mcpServers = {
    bare: { command: 'files' },
    web: { url: 'https://mcp.example/' },
    line: { command: 'npx -y a' },
  };
  const { cli, file, settings } = userWith('mcp.json', JSON.stringify({ mcpServers }));
  const unguarded = async () => (await failures(cli)).filter((detail) => detail.includes('NOT guarded'));
  expect(await cli.run(['setup', 'mcp', '--file', file])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('2 of 3'),
  });
  expect(settings().mcpServers).toEqual({
    ...mcpServers,
    bare: { command: process.execPath, args: expect.arrayContaining(['files']) },
  });
  expect(await unguarded()).toHaveLength(2);
  await cli.output('setup', 'mcp', '--file', file, '--except', 'web', '--except', 'line');
  expect(await unguarded()).toEqual([]);
  expect(await cli.run(['setup', 'mcp', '--file', file])).toMatchObject({
    status: 0,
    stderr: expect.not.stringContaining('Wrote'),
  });

  await cli.output('setup', 'mcp', '--file', file, '--undo');
  expect(settings().mcpServers).toEqual({ ...mcpServers, bare: { command: 'files', args: [] } });
  expect(await failures(cli)).not.toContainEqual(expect.stringContaining(file));
});

test.each([
  ['{}', 'names no MCP server'],
  ['{ "mcpServers": {\n "a": { "command": s3cret } } }', 'not JSON (in line 2)'],
])('setup mcp fails on %j, and leaves it alone', async (text, why) => {
  const { cli, file } = userWith('mcp.json', text);
  expect(await cli.run(['setup', 'mcp', '--file', file])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(why),
  });
  expect(readFileSync(file, 'utf8')).toBe(text);
});
