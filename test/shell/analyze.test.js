import { rmSync } from 'node:fs';
import { afterAll, describe, expect, test } from 'vitest';
import { declarationsSchema } from '../../src/targets/tools/declarations.js';
import { limits } from '../../src/util/limits.js';
import { analyze, brief, scratch, shipped } from './support.js';

const root = scratch({
  'src/a.ts': '',
  'src/b.ts': '',
  'src/deep/c.ts': '',
  'links/out.txt': { symlink: '/outside/secret' },
  'odd/--output=x': '',
  shortcut: { symlink: 'src/deep' },
});
afterAll(() => rmSync(root, { recursive: true }));

/** Each row is a command line, then all its targets with commas between them. */
function table(rows, programs) {
  test.each(rows)('%s', (command, expected) => {
    expect(brief(analyze(command, root, programs), root)).toEqual(expected.split(', ').filter(Boolean).sort());
  });
}

describe('every program that would run is a target', () =>
  table([
    ['', ''],
    ['# a comment', ''],
    ['a | b && c || d; e & f\ng', 'a, b, c, d, e, f, g'],
    ['(a; { b; }) | if c; then d; elif e; then f; else g; fi', 'a, b, c, d, e, f, g'],
    ['echo $(a) `b` "$(c "$(d)")" ${x:-$(e)} <(f)', 'echo, a, b, c?, d, e, f'],
    ['cat <<E\n$(a) `b`\nE', 'cat, a, b'],
    ["cat <<'E'\n$(a)\nE", 'cat'],
    ['case $(a) in $(b)) c;; esac; while d; do e; done', 'a, b, c, d, e'],
    ['x=$(a) y=($(b)); [[ $(c) == d ]]', 'a, b, c'],
    ['echo \'a; b\' "| c" \\; d', 'echo'],
    ["'c'a\\t$'' src/a.ts", 'cat, read src/a.ts'],
    ['./cat src/a.ts', './cat, send src/a.ts'],
    ['/bin/cat src/a.ts', '/bin/cat, read src/a.ts'],
    ["bash -lc 'a && sh -c b'", 'bash, a, sh, b'],
    ["bash -o pipefail -ec -- 'a'", 'bash, a'],
    ['sudo -u root env A=1 timeout -s KILL 5 nice -n 3 a', 'sudo, env, timeout, nice, a'],
    ['command -v rm', 'command'],
    ['npx zonegate@1 grant', 'npx, zonegate@1'],
    ['find src -name x -exec a \\; -exec b {} +', 'find, a, b?, read src'],
    ['constructor', 'constructor'],
  ]));

describe('what cannot be known is opaque, and the rest is still named', () =>
  table([
    ["echo 'unclosed", '?, echo'],
    ['echo $(if)', '?, echo'],
    ["echo $\\\n'a'", '?, echo'],
    ['echo `a \\\n`', '?, echo, a'],
    ["cat $'\\457etc'", 'cat?'],
    ['$tool src', '?'],
    ['cat $DIR/x src/a.ts', 'cat?, read src/a.ts'],
    ['cat ~root/x', 'cat?'],
    ['grep "$x" src/a.ts', 'grep?, read src/a.ts'],
    ['grep -e "$x" src/a.ts', 'grep, read src/a.ts'],
    ['grep -e"$x" -e /a', 'grep?'],
    ["printf '%n' PATH", 'printf?'],
    ['grep -e $x src/a.ts', 'grep?, read src/a.ts'],
    ['echo $x > $y', '?, echo'],
    ['eval "rm a"', 'eval?, rm, write a'],
    ['xargs -n 1 rm', 'xargs?, rm?'],
    ['echo a | sh', 'echo, sh?'],
    ['sh job.sh -c a', 'sh?'],
    ['python3.12 -c pass', 'python3.12?'],
    ['env -S "rm a"', 'env?, rm a'],
    ['PATH=. ls src', '?, ls?, read src'],
    ['GIT_PAGER=less git log', 'git?'],
    ['ANY=/tmp/x a', 'a?'],
    ['CI=1 NODE_ENV=test GIT_PAGER=cat a', 'a'],
    ['export LD_PRELOAD=x', '?, export?'],
    ['printf -v PATH x', '?, printf?'],
    ['for IFS in a; do :; done', '?, :'],
    [': ${PATH:=x}', '?, :'],
    ['ls() { rm a; }', '?, rm, write a'],
    ['echo $((1 + 2 * $?))', 'echo'],
    ['echo $((x))', '?, echo'],
    ['[[ $x -eq 1 ]]', '?'],
    ['echo ${!x}', '?, echo'],
    ['echo ${x@P}', '?, echo'],
    ['echo ${a[x]}', '?, echo'],
    ["test -v 'a[$(b)]'", 'test?'],
  ]));

describe('a flag that may be misread is opaque', () =>
  table([
    ['cat --unheard-of a', 'cat?, read a'],
    ['cat -nQ a', 'cat?, read a'],
    ['ls --col', 'ls?, read .'],
    ['npx vitest --unheard-of', 'npx, vitest?'],
    ['head --help', 'head'],
    ['head --help a', 'head?, read a'],
    ['head -5 a', 'head, read a'],
    ['cat -5 a', 'cat?, read a'],
    ['head -n -5 a', 'head, read a'],
    ['head -n -v a', 'head?, read a'],
    ['grep -e -v a', 'grep, read a'],
    ["grep --color '' a", 'grep?, read a'],
    ['grep --context=3 a b', 'grep, read b'],
    ['grep --context 3 a', 'grep?, read a'],
  ]));

describe('what BSD tools would open is judged too', () =>
  table([
    ['touch a -r /b', 'touch, write a, read /b, write /b'],
    ['ls -I /a', 'ls, read ., read /a'],
    ['cp -r links a', 'cp, read links, read /outside/secret, write a'],
    ['sed -i 1d src/a.ts', 'sed, write src/a.ts'],
    ['sed -i 1d w/a', 'sed, write w/a, write /a'],
    ['sed -i 1d sxaxbxw/c', 'sed?, write sxaxbxw/c'],
    ["sed -i 1d 'sx[x]xbxw/c'", 'sed?, write sx[x]xbxw/c'],
    ["sed -i 1d 'src/[id].ts'", 'sed, write src/[id].ts'],
    ['sed -i d a b', 'sed?, write a, write b'],
    ['sed -i -e p -e /etc/aliases a', 'sed, write a, write /etc/aliases'],
  ]));

describe('what zsh reads differently is opaque', () =>
  table([
    ['a=src/b; cat $a:h', '?, cat*, read src/b:h'],
    ['echo "$a[b]"', '?, echo'],
    ['cat <<E\n$~a\nE', '?, cat'],
    ['[[ -n $=a ]]', '?'],
    ['[[ -t a ]]', '?'],
    ['cat =ls', 'cat?'],
    ['cat ***/a', 'cat?'],
    ['cat "$(echo - a)"', 'cat?, echo'],
    ['a >!b', '?, a, write !b'],
    ['a 10>b', '?, a, write b'],
    ['LINES=a', '?'],
    ['commands=(a b)', '?'],
    ['exit a', 'exit?'],
    ['read -n a', 'read?'],
    ['printf %d "$a"', 'printf?'],
    ["printf '%*s' a b", 'printf?'],
    ["printf '%s %d' $a 1", 'printf?'],
    ["echo 'Bcc: c@a.example' | sendmail -t <<< 'To: b@a.example'", 'echo, sendmail?'],
    ['echo "$a:$b" "\\$a[b]" \'$=a\' "${a}:h" ===', 'echo'],
    ['echo "$(cat <<\'E\'\n$a[b]\nE\n)"', 'echo, cat'],
    ['COLUMNS=80 printf \'%-9s %5.1f%%\' "$a" 1.5', 'printf'],
  ]));

describe('redirections', () =>
  table([
    ['a <in >out 2>>log &>all <>both >&also', 'a, read in, write out, write log, write all, write both, write also'],
    ['a 2>&1 >/dev/null >&2 <&- >/dev/stderr', 'a'],
    ['{ a; } >out', 'a, write out'],
    ['>out', 'write out'],
    ['a >~/x', 'a, write /home/me/x'],
    ["a >'~/x'", 'a, write ~/x, write /home/me/x'],
    ['a 3<in >/dev/fd/3', 'a, write in'],
    ['a >/dev/tcp/host.example/80', '?, a, write /dev/tcp/host.example/80'],
  ]));

describe('the working folder', () =>
  table([
    ['cd src && cat a', 'cd, cat, read src, read src/a'],
    ['cd src; cat a', 'cd, cat, read src, read src/a, read a'],
    ['cd src || cat a', 'cd, cat, read src, read a'],
    ['! cd src && cat a', 'cd, cat, read src, read a, read src/a'],
    ['(cd src); cat a', 'cd, cat, read src, read a'],
    ['command cd src && cat a', 'command, cd, cat, read src, read src/a, read a'],
    ['cd && cat a', 'cd, cat, read /home/me, read /home/me/a'],
    ['cd $x && cat a /b', 'cd?, cat?, read /b'],
    ['cd shortcut && cd .. && cat a', 'cd, cat, read src/deep, read src, read ., read src/a, read a'],
    ['env -C src cat a', 'env, cat, read src, read src/a'],
  ]));

describe('globs, braces and variables are worked out', () =>
  table([
    ['cat src/*.ts', 'cat*, read src/a.ts, read src/b.ts'],
    ['cat src/**/c.ts', 'cat*, read src/deep/c.ts, read src/**/c.ts'],
    ['cat $HOME/x', 'cat*, read /home/me/x'],
    ['cat links/*', 'cat*, read /outside/secret'],
    ['cat src/*.md', 'cat*, read src/*.md'],
    ["cat 'src/*.ts'", 'cat, read src/*.ts'],
    ['cd odd && sort *', 'cd, sort*, read odd, write odd/x'],
    ['touch ./-o; sort s*/a.ts', '?, touch, sort*, write -o, read src/a.ts'],
    ['mkdir d/{a,b}{1..2}', 'mkdir*, write d/a1, write d/a2, write d/b1, write d/b2'],
    ['for f in src/*.ts; do wc "$f"; done', 'wc*, read src/a.ts, read src/b.ts'],
    ['f=a; cat $f "${f}b"', 'cat*, read a, read ab'],
    ['true && f=a; cat $f', 'true, cat?'],
    ['f=a; read f; cat $f', 'read, cat?'],
    ['f=a; while b; do cat $f; f=/c; done', 'b, cat*, cat?, read a'],
    ["f='a /b'; cat $f", 'cat?'],
    ['f=a sh -c \'cat "$f"\'', 'sh, cat?'],
    ['curl https://a.example/?q=1', 'curl, url https://a.example/?q=1'],
  ]));

describe('undeclared words', () =>
  table([
    ['a --to ann@acme.example --channel=ops', 'a, email ann@acme.example, channel ops'],
    ['a --to html', 'a'],
    ['a https://b.example @c d/e -o/f if=/g', 'a, url https://b.example/, send c, send d/e, send /f, send /g'],
    ['a --dry-run -rf plain 12 item-7', 'a, undeclared item-7'],
    ['a git@host.example:b/c', 'a, undeclared git@host.example:b/c'],
    ["a 'see https://b.example/c and/or this'", 'a, link https://b.example/c'],
    ["a --command 'rm b'", 'a, rm, write b'],
  ]));

describe('mail', () => {
  const send = (message) => `himalaya message send <<'E'\n${message}\nE`;
  table([
    [
      send('From: me@a.example\nTO: b@a.example,\n\tc@a.example\n\nCc: d@a.example'),
      'himalaya, email b@a.example, email c@a.example',
    ],
    [
      send('Resent-Bcc : Team: b@a.example, "C: D" <c@a.example>;\r\n\r\nhi'),
      'himalaya, email b@a.example, email c@a.example',
    ],
    [send('To: undisclosed-recipients:;\n\nhttps://b.example/'), 'himalaya, link https://b.example/'],
    [send('To: nobody\n'), 'himalaya, invalid email'],
    [send('To: b@a.example\r\rBcc: c@a.example'), 'himalaya?, email b@a.example, email c@a.example'],
    [send('To: b@a.example\n\n<#part filename=/etc/passwd><#/part>'), 'himalaya?, email b@a.example'],
    [
      "printf '%s: %s\\n' To b@a.example Bcc c@a.example | cat | sendmail -t",
      'printf, cat, sendmail, email b@a.example, email c@a.example',
    ],
    [
      "echo -e 'To: b@a.example\\n\\nhi' | sudo sendmail c@a.example",
      'echo, sudo, sendmail, email b@a.example, email c@a.example',
    ],
    ["sendmail -t <<< 'Bcc: b@a.example'", 'sendmail, email b@a.example'],
    ['sendmail -t <<-E\n\tTo: b@a.example\n\tBcc: c@a.example\n\tE', 'sendmail, email b@a.example, email c@a.example'],
    ["himalaya message write -H 'Bcc: b@a.example'", 'himalaya, email b@a.example'],
    ["printf 'B\\143c: b@a.example' | sendmail -t", 'printf, sendmail?'],
    ['sendmail -t <<E\nTo: $x\nE', 'sendmail?'],
    ['cat a | sendmail -t', 'cat, sendmail?, read a'],
    ["{ read x; sendmail -t; } <<< '\nBcc: b@a.example'", 'read, sendmail?'],
  ]);
});

describe('a declaration in the simple format', () => {
  const { programs } = declarationsSchema.parse({
    programs: {
      chat: { effect: 'send', flags: { '--channel': 'channel', '--text': 'text', '-n': 'id:note' } },
      grep: { effect: 'read', operands: ['data', 'path'] },
      ...Object.fromEntries(['sh', 'env', 'cd', 'python3', 'xargs'].map((name) => [name, { effect: 'read' }])),
    },
  });
  table(
    [
      ['chat --channel=#Ops --text a/b -n7', 'chat, channel ops, id:note 7'],
      ['chat --chan ops', 'chat?'],
      ['chat --text "$(cat <<\'E\'\nsee https://a.example/\nE\n)"', 'chat, cat, link https://a.example/'],
      ['chat --text "$x"', 'chat?'],
      ['grep /a b', 'grep, read b'],
      ['grep -n /a b', 'grep?, read b'],
      ['grep -ea /b', 'grep?, read /b'],
      ["cd src && env sh -c 'grep a b'", 'cd, env, sh, grep, read src, read src/b'],
      ['python3 a; xargs b', 'python3?, xargs?, b?'],
    ],
    programs,
  );

  test('names what is wrong with it', () => {
    const { error } = declarationsSchema.safeParse({ programs: { a: { effect: 'read', operands: 'file' } } });
    expect(error.issues[0].message).toContain('unknown kind "file"');
  });

  test('the shipped declarations read the same once they are in a bundle', () => {
    expect(declarationsSchema.parse({ programs: JSON.parse(JSON.stringify(shipped)) }).programs).toEqual(shipped);
  });
});

describe('the everyday programs', () =>
  table([
    ['ls -la', 'ls, read .'],
    ['cp -r a b src', 'cp, read a, read b, write src, write src/a, write src/b'],
    ['mv a b', 'mv, write a, write b'],
    ['chmod -x /a', 'chmod, write /a'],
    ['grep -rn -A3 a', 'grep, read .'],
    ['grep -ie a /b', 'grep, read /b'],
    ['rg --pre=a b src', 'rg?, a, read src'],
    ['sort -ro out --compress=a in', 'sort?, read in, write out'],
    ['uniq a b', 'uniq, read a, write b'],
    ['find . \\( -name a -o -type d \\) -delete', 'find, write .'],
    ["sed -n '1,5p;/a[/]/{s|[^|]*|w|g;q}' a", 'sed, read a'],
    ["sed -i.bak -e 's/a/b/' a", 'sed, write a, write a.bak'],
    ["sed -i '' 's/a/b/' a", 'sed, write a'],
    ["sed 's/a/b/e' a", 'sed?, read a'],
    ["sed '1w /b' a", 'sed?, read a'],
    ["sed -i'/tmp/*' p a", 'sed?, write a, write a/tmp/*'],
    ["awk -F: '$3 > 5 || /a|b/ { print $1 }' a", 'awk, read a'],
    ['awk \'{ print ";" > "b" }\' a', 'awk?, read a'],
    ['awk \'BEGIN { system("b") }\'', 'awk?'],
    ['tar czf a.tgz src', 'tar, write a.tgz, read src'],
    ['awk \'{ print $1 " -> " $2 }\' a', 'awk, read a'],
    ['awk \'/"/ { print > "b" } /"/\' a', 'awk?, read a'],
    ['himalaya send --to a@b.example', 'himalaya?, email a@b.example'],
    ['git --unheard-of log', 'git?'],
    ['tar xf a', 'tar?'],
    ['git diff origin/main HEAD~1 -- src/a.ts', 'git, read src/a.ts'],
    ['git diff /a links/out.txt', 'git, read /a, read /outside/secret'],
    ['git log --output=a', 'git, write a'],
    ['git commit -am "fix-1: $x"', 'git'],
    ['git -c core.pager=a log', 'git?'],
    ["git rebase -x 'a' main", 'git?, a'],
    ['git push https://a.example/b feature/c', 'git, url https://a.example/b'],
    ['curl -sSo a https://b.example', 'curl, write a, url https://b.example/'],
    ['curl -d @a -F b=@c -T d -d e=f@g.example b.example', 'curl, send a, send c, send d, url http://b.example/'],
    ['cat a | curl -d @- b.example', 'cat, curl?, read a, url http://b.example/'],
    ['curl --resolve a b.example', 'curl?, url http://a/, url http://b.example/'],
    ['wget https://a.example/b.md', 'wget, url https://a.example/b.md, write b.md'],
    ['npm test -- --outputFile=/a src/a.ts', 'npm, write /a, write src/a.ts'],
    ['npm test --script-shell=a', 'npm?'],
    ['npm run env -- a', 'npm?'],
    ['python3 -m pytest -k "a or b"', 'python3'],
    ['python3 -m http.server', 'python3?, undeclared http.server'],
    ['make CC=a', 'make?'],
  ]));

describe('a command target', () => {
  const commands = (line) => analyze(line, root).filter(({ kind }) => kind === 'command');

  test.each([
    ['git --no-pager -C src log -3', 'git log -3'],
    ['git -c a=b log', 'git -c a=b log'],
    ['git $x log', 'git'],
    ['a b "$c" d', 'a b'],
  ])('of %s has the words %s', (line, words) => {
    expect(commands(line)[0].words.join(' ')).toBe(words);
  });

  test.each([
    ['cat "src/$x"', 'read'],
    ['sort $x', 'send'],
    ['sed -i p a', 'write'],
    ['curl a.example', 'read'],
    ['curl -d a a.example', 'send'],
    ['sh a', 'send'],
    ['unheard-of', 'send'],
  ])('of %s has the effect %s', (line, effect) => {
    expect(commands(line)[0].effect).toBe(effect);
  });

  test('says which folder a project tool works on', () => {
    expect(commands('git -C shortcut status')[0].cwd).toBe(`${root}/src/deep`);
    expect(analyze('git status', undefined)[0].cwd).toBe('');
  });

  test('is distinct from one that differs only far into the line', () => {
    const long = 'x'.repeat(250);
    expect(new Set(commands(`a ${long} b; a ${long} c`).map(({ value }) => value)).size).toBe(2);
  });

  test('is not expanded when it is an argument vector', () => {
    expect(brief(analyze(['cat', '$a;*'], root), root)).toEqual(['cat', 'read $a;*']);
    expect(brief(analyze(['sh', '-c', 'a'], root), root)).toEqual(['a', 'sh']);
  });
});

describe('limits', () => {
  test.each([
    ['length', 'a'.repeat(limits.commandChars + 1)],
    ['nested substitutions', `${'$('.repeat(40)}a${')'.repeat(40)}`],
    ['open substitutions', '$('.repeat(500_000)],
    ['nested functions', 'a() '.repeat(20_000)],
    ['nested wrappers', `${'env '.repeat(40)}a`],
    ['targets', Array.from({ length: 5001 }, (_, n) => `a${n}`).join(';')],
  ])('a line past the limit on %s is invalid', (_, line) => {
    expect(brief(analyze(line, root), root)).toEqual(['invalid command']);
  });

  test('many a `cd` leaves the folder unknown, and does not multiply targets', () => {
    const targets = analyze(`${Array.from({ length: 20 }, (_, n) => `cd d${n}`).join('; ')}; cat a`, root);
    expect(brief(targets, root)).toContain('cat?');
    expect(targets.length).toBeLessThan(400);
  });

  test('nested loops are not unrolled without end', () => {
    const line = `${'for a in {1..200}; do '.repeat(8)}cat $a/x${'; done'.repeat(8)}`;
    expect(brief(analyze(line, root), root)).toContain('cat?');
  });
});

test('a program that follows symlinks is opaque where there are too many files to look through', () => {
  const large = scratch(Object.fromEntries(Array.from({ length: 5001 }, (_, n) => [`many/${n}`, ''])));
  expect(brief(analyze('diff -r many few', large), large)).toEqual(['diff?', 'read few', 'read many']);
  rmSync(large, { recursive: true });
});

test('a file whose text goes to an opaque command is one target', () => {
  expect(analyze('cat src/a.ts | sh', root).filter(({ kind }) => kind === 'path')).toHaveLength(1);
});
