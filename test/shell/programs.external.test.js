import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { grammarOf } from '../../src/targets/shell/grammar.js';
import { analyze, scratch, shipped } from './support.js';

const root = scratch({ 'a.txt': 'a\n' });
const env = { PATH: process.env.PATH, HOME: root, LC_ALL: 'C', GIT_EDITOR: 'true', GIT_PAGER: 'cat' };
const run = (program, ...words) =>
  spawnSync(program, words, { cwd: root, env, input: '', encoding: 'utf8', timeout: 60_000 });
for (const words of ['init -q', 'add .', '-c user.name=a -c user.email=a@a.example commit -qm a']) {
  execFileSync('git', words.split(' '), { cwd: root, env });
}
afterAll(() => rmSync(root, { recursive: true }));

const TOOLS =
  `cat tac nl head tail wc cut paste column fold comm cmp od hexdump strings base64 sha256sum stat file realpath readlink
  df uniq sort diff ls du grep rg sed tee mkdir rmdir rm touch truncate chmod cp mv gzip curl wget`.split(/\s+/);
const WANTS_VALUE =
  /requires (?:an? )?(?:argument|value|parameter)|missing (?:value|argument)|but none was supplied|^fatal: unrecognized argument: (?:--since|-n)/im;
const UNKNOWN = /(?:invalid|unknown|unrecognized) (?:option|switch|flag|argument)|is unknown|wasn.t expected/i;

const gitCommands = [...grammarOf(shipped.git).subcommands].filter(([name]) =>
  /^(?:status|log|shortlog|blame|grep|ls-.*|describe|for-each-ref|add|commit|rm|mv|restore|clean|checkout|switch|reset|branch|tag|merge|cherry-pick|rebase|push|fetch|pull)$/.test(
    name,
  ),
);

// A flag that is given the wrong number of words makes the parser misread those after it.
test.each([
  ...TOOLS.filter((name) => !run(name, '--help').error).map((name) => [name === 'rg' ? 'rg a' : name, shipped[name]]),
  ...gitCommands.map(([name, declared]) => [`git ${name}`, declared]),
])('%s takes a value after just those flags that are declared to', (command, declared) => {
  const wrong = [...grammarOf(declared).flags].filter(([flag, { kind, attached }]) => {
    // A word that is judged as a file either way may be a value in one version and an operand in another.
    if (
      kind === 'local' ||
      ['base64 -i', 'stat -f'].includes(`${command} ${flag}`) ||
      flag === '-<n>' ||
      flag.endsWith('=')
    )
      return false;
    const { stderr } = run(...command.split(' '), flag);
    const wantsValue = WANTS_VALUE.test(stderr);
    // It belongs to another version, and this one refuses to run.
    if (!wantsValue && UNKNOWN.test(stderr)) return false;
    return wantsValue !== (kind !== 'switch' && !attached);
  });
  expect(wrong.map(([flag]) => flag)).toEqual([]);
});

const CODE = "'path[$(touch ran)]'";

test
  .skipIf(run('zsh', '--version').error)
  .each([
    ...['printf %d', "printf '%s %.2f' a", "printf '%*s'", "printf '%2$d %1$s' a", 'exit', 'test -t', 'read -n'].map(
      (start) => `${start} ${CODE}`,
    ),
    `for i in 1; do break ${CODE}; done`,
    `read -t 0+${CODE}`,
    `[[ -t ${CODE} ]]`,
    `COLUMNS=${CODE}`,
    `x=${CODE}; echo $path[x]`,
    `x=${CODE}; echo "$#path[x]"`,
    `x=${CODE}; cat <<E\n$path[x]\nE`,
    `x=${CODE}; case $path[x] in *) ;; esac`,
    `x=${CODE}; echo \${y:-$path[x]}`,
    "x='a.txt(e:touch ran:)'; echo $~x",
    "x='a.txt(e:touch ran:)'; echo ${~x}",
    "x='a.txt(e:touch ran:)'; echo $\\\n~x",
    "x='a.txt(e:touch ran:)'; echo {$~x,a}",
    "x='$(touch ran)'; echo ${(e)x}",
    "echo *(e:'touch ran':)",
    "functions=(ls 'touch ran'); ls",
    'echo a >!ran',
  ])('zsh does more with %j than bash, and it is opaque', (line) => {
  rmSync(join(root, 'ran'), { force: true });
  const isOpaque = analyze(line, root).some(({ opaque, expanded }) => opaque && !expanded);
  run('zsh', '-fc', line);
  expect({ ran: existsSync(join(root, 'ran')), isOpaque }).toEqual({ ran: true, isOpaque: true });
});
