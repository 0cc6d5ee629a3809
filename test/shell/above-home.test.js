import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { Stage } from '../../src/cli/scenarios/stage.js';
import { workspaceGrant } from '../../src/grants/workspace.js';
import { defaultBundle } from '../../src/policy/bundle.js';
import { layOver } from '../../src/policy/user-bundle.js';
import { bundleOf } from '../policy/support.js';

const FILES = ['notes.txt', '.git/HEAD', 'src/a.ts', 'shop/.git/HEAD', 'shop/a.ts', 'linked/deep/a.ts', 'plain/a.ts'];
const LINKS = { 'linked/deep/out': '../../hop', 'hop/on': '../.zonegate', 'plain/b.ts': 'a.ts', 'plain/self': '.' };
const ACCEPTED = 'xargs find grep cat wc cp tar zip cpio rsync scp python3 7z'.split(' ');
const TOOLS = {
  run: { effect: 'send', cwd: 'folder', params: { folder: { kind: 'path', effect: 'read' }, argv: { kind: 'argv' } } },
  search: { effect: 'read', cwd: 'folder', params: { folder: { kind: 'path' } } },
};

/**
 * The calls that get each answer, with the user's folder as the workspace. Zonegate's home lies in it. Some programs
 * are accepted whatever they are given, so that only `protected` can stop them.
 */
function answersTo(calls) {
  return Stage.use(layOver(defaultBundle(), bundleOf({ tools: TOOLS })), async (stage) => {
    const cwd = stage.place.files.home;
    for (const name of [...FILES, ...Object.keys(LINKS)]) mkdirSync(dirname(join(cwd, name)), { recursive: true });
    for (const name of FILES) writeFileSync(join(cwd, name), '');
    for (const [name, to] of Object.entries(LINKS)) symlinkSync(to, join(cwd, name));
    const accepted = ACCEPTED.map((match) => ({ kind: 'command', match, from: ['any'] }));
    await stage.grant({ tools: ['*'], allow: [...workspaceGrant(cwd).allow, ...accepted] });
    const answers = {};
    for (const call of calls) {
      const [[tool, args]] = typeof call === 'string' ? [['Bash', { command: call }]] : Object.entries(call);
      const { reasons } = await stage.app.gate.check({ agent: 'default', session: 'main', tool, args, cwd });
      const code = reasons.find(({ code }) => code === 'protected')?.code ?? reasons[0]?.code ?? 'allow';
      answers[code] = [...(answers[code] ?? []), call];
    }
    return answers;
  });
}

test('ordinary work goes on in a folder above the home', async () => {
  const calls = [
    ...['ls', 'ls -la', 'ls -R ~', 'cd', 'cd src && cd .. && ls', 'du -sh .', 'tree -a', 'stat .', 'df -h .'],
    ...['find . -name "*.ts" | sort', 'realpath .', 'test -d .', 'rg --files', 'cd src && echo ../*'],
    ...['cat notes.txt', 'grep x notes.txt', 'grep -r x src', 'grep -rn --ignore-case x src', 'rg --hidden x src'],
    ...['cd src && grep -r x .', 'cat notes.txt | rg x', 'jq --arg a b . notes.txt', 'cp -r src copy'],
    ...['git status', 'git status .', 'git log -- .', 'git diff', 'git grep x', 'git add src', 'git add -u .'],
    ...['git -C shop add .', 'cd shop && git add -A', 'git stash', 'git branch --list "a*"', "git add 'src/*.ts'"],
    ...['tar czf a.tgz src', 'zip -r a.zip src', 'diff -r src plain', 'grep -R x plain', 'find src | xargs cat'],
    ...['ls | wc -l; python3 src/job.py', 'cat notes.txt | rg x | xargs cat'],
    ...['grep -r x linked', 'diff -r --no-dereference src linked'],
    { bash: { command: 'cat notes.txt', cwd: '~' } },
    { exec: { command: 'grep x notes.txt', workdir: '.' } },
    { run: { argv: ['ls'], folder: '~' } },
    ...['LS', 'ls', 'list_files', 'list_directory', 'directory_tree'].map((tool) => ({ [tool]: { path: '~' } })),
    ...['Glob', 'glob', 'search_files'].map((tool) => ({ [tool]: { path: '~', pattern: '**/*.ts' } })),
    { Grep: { pattern: 'x', path: 'src' } },
  ];
  expect(await answersTo(calls)).toEqual({ allow: calls });
});

test('nothing opens the files below a folder that holds the home', async () => {
  const calls = [
    ...['grep -r x .', 'grep -r x', 'grep -rn x ~', 'grep -r x /', 'cd src && grep -r x ..', 'grep -d recurse x'],
    ...['grep -r --inc "*" x', 'grep -r --group-separator a x', 'ls . && grep -r x .'],
    ...['rg x', 'rg --threads 2 x', 'echo x | rg -f -', 'echo | rg x < /dev/null', 'echo | rg x .'],
    ...['tar czf a.tgz .', 'tar -c -f - .', 'zip -r a.zip .', '7z a a.7z .', 'cp -r . /tmp/a', 'rsync -a . src'],
    ...['7z a a .; cd src && 7z a a .', 'cd src; 7z a a .zonegate', 'diff -rN . src', 'npx prettier "**/*"'],
    ...['git grep --no-index x', 'git grep --untracked -e x -- .', 'git diff --no-index . src', 'git diff . src'],
    ...[
      'git add .',
      'git add -A',
      'git add -u --no-update .',
      'git add .zonegate',
      "git add '*.json'",
      'cd src && git add -A',
    ],
    ...['cd src && git add :/', 'git stash -u', 'git stash save -u wip', 'git clean -fd'],
    ...['find . -exec cat {} +', 'find -name a -execdir cat {} ";"', 'find . | sort | xargs cat', 'cat $(find .)'],
    ...['find . | while read f; do cat "$f"; done', 'find . | cpio -o', 'find . | zip -@ a', 'ls -A | xargs grep -r x'],
    { bash: { command: 'grep -r x', cwd: '~' } },
    { Bash: { command: ['find . | xargs cat', 'find .'] } },
    { Grep: { pattern: 'x' } },
    { grep: { pattern: 'x', path: '~' } },
    { search: { folder: '~' } },
    { list_directory: { path: '~/.zonegate' } },
  ];
  expect(await answersTo(calls)).toEqual({ protected: calls });
});

test('a program that follows symlinks does not reach the home through one', async () => {
  const calls = [
    ...['grep -R x linked', 'cd linked && grep -R x', 'rg -L x linked', 'find -L linked -exec cat {} +'],
    ...['find -L linked | xargs cat', 'cp -rL linked copy', 'tar -cf a.tar -h linked', 'tar chf a.tar linked'],
    ...['diff -rN src linked', 'zip -r a.zip linked', 'rsync -aL linked copy', 'scp -r linked copy'],
  ];
  expect(await answersTo(calls)).toEqual({ protected: calls });
});
