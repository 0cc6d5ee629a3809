import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codexHooks } from '../../src/client/adapters/codex/events.js';
import { callOf as codexCall } from '../../src/client/adapters/codex/tools.js';
import { withExactPath } from '../../src/client/adapters/gemini/paths.js';
import {
  callOf as geminiCall,
  viewOfToolResponse,
  withOnlyCheckedUrls,
} from '../../src/client/adapters/gemini/tools.js';
import { scratchFolder } from '../support/scratch.js';
import { EVE, mailSidecar } from './support.js';

const PATCH = '*** Begin Patch\n*** Add File: a\n+x\n*** End Patch';

test.each([
  ['collaborationspawn_agent', {}, 'codex.spawn_agent'],
  ['clocksleep', {}, 'codex.sleep'],
  ['mcp__clock__sleep', {}, 'mcp__clock__sleep'],
  ['apply_patch', { tool_target_is_remote: true }, 'apply_patch:remote'],
])("Codex's %s with %j is checked as %s", (tool_name, more, tool) => {
  expect(codexCall({ tool_name, tool_input: { command: PATCH }, ...more }).tool).toBe(tool);
});

test.each([
  [`apply_patch <<'EOF'\n${PATCH}\nEOF\n`, 'apply_patch'],
  [`apply_patch <<EOF\n${PATCH}\nEOF`, 'Bash'],
  [`apply_patch <<'EOF'\n${PATCH}\nEOF\ntouch b`, 'Bash'],
  [`apply_patch <<'EOF'\n${PATCH}\nEOF\ntouch b\n${PATCH}\nEOF`, 'Bash'],
])('the line %j is checked as %s', (command, tool) => {
  expect(codexCall({ tool_name: 'Bash', tool_input: { command } }).tool).toBe(tool);
});

test('Gemini CLI is handed an absolute path, but for what may be a plan', () => {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, '@types'));
  const exact = (tool, file_path) => withExactPath(tool, { file_path }, cwd).file_path.replace(cwd, '');
  expect(['@types/a', '@src/a', 'src/../100%'].map((path) => exact('read_file', path))).toEqual([
    '/@types/a',
    '/src/a',
    '/100%',
  ]);
  expect([exact('write_file', 'plan.md'), exact('replace', 'plan.md')]).toEqual(['plan.md', '/plan.md']);
});

test.each([
  ['glob', { pattern: '*', path: '/granted' }, { tool: 'glob', args: { pattern: '*' } }],
  ['complete_task', { wait_for_previous: true }, { tool: 'gemini.complete_task', args: {} }],
  ['invoke_agent', { agent_name: 'far' }, { tool: 'gemini.agent.far', args: { agent_name: 'far' } }],
])("Gemini CLI's %s with %j is checked as %j", (tool_name, args, call) => {
  expect(geminiCall({ tool_name }, args)).toEqual(call);
});

test('each URL in the prompt of web_fetch is a target, with or without a scheme', () => {
  const { args } = geminiCall(
    { tool_name: 'web_fetch' },
    { prompt: 'Compare https://a.example/x and\nb.example/?q=1 with package.json', urls: [] },
  );
  expect(args.urls).toEqual(['https://a.example/x', 'https://b.example/?q=1']);
});

test('web_fetch is handed no host name that was not checked', () => {
  const prompt = 'Read https://a.example/x, b.example/y, (key.c.example/z) and 192.0.2.1 for version 3.11.';
  expect(withOnlyCheckedUrls('gemini.web_fetch', { prompt }).prompt).toBe(
    'Read https://a.example/x, b.example/y, (key[.]c[.]example/z) and 192[.]0[.]2[.]1 for version 3.11.',
  );
});

test("a service's JSON is read through Gemini CLI's frame", () => {
  const llmContent = [{ text: '<untrusted_context>\n{"id":1}\n</untrusted_context>' }, { inlineData: {} }];
  expect(viewOfToolResponse({ llmContent }).structuredContent).toEqual({ id: 1 });
});

test("a Codex sub-agent's prompt is not the user's, even if no hook saw it handed off", async () => {
  const { sidecar, zonegate } = await mailSidecar();
  const input = { prompt: `Mail ${EVE}`, agent_id: 'a1' };
  await codexHooks.handlers.UserPromptSubmit({ guard: 'codex', session: zonegate.session('main'), input });
  expect((await sidecar.check('send_email', { to: EVE })).decision).toBe('deny');
});
