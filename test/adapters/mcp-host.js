import { fileURLToPath, pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { MAIN } from '../support/cli.js';

export const reference = (name, ...args) => [
  '--',
  process.execPath,
  fileURLToPath(new URL(`../../node_modules/@modelcontextprotocol/server-${name}/dist/index.js`, import.meta.url)),
  ...args,
];

/** A host behind `zonegate mcp ARGS`. `roots` gives the folders that it has open. */
export async function connect({ url, token }, args, { elicit, roots, ...options } = {}) {
  const client = new Client(
    { name: 'host', version: '1' },
    { capabilities: { elicitation: elicit && {}, roots: roots && { listChanged: true } }, ...options },
  );
  if (elicit) client.setRequestHandler('elicitation/create', elicit);
  if (roots)
    client.setRequestHandler('roots/list', () => ({
      roots: roots().map((path) => ({ uri: pathToFileURL(path).href })),
    }));
  const env = { ZONEGATE_URL: url, ZONEGATE_TOKEN: token };
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [MAIN, 'mcp', ...args], env, stderr: 'ignore' }),
  );
  onTestFinished(() => client.close());
  return { client, call: (name, args, more) => client.callTool({ name, arguments: args, ...more }) };
}

export const textOf = ({ content }) => content.map((block) => block.text).join('');
