import fc from 'fast-check';

/** The only programs that generated lines name. Each takes paths, but `post`, which takes a message on its input. */
export const STUBS = ['p0', 'p1', 'p2', 'p3', 'p4', 'no', 'post'];

const one = (...choices) => fc.constantFrom(...choices);
const fill = (templates, ...parts) =>
  fc.tuple(one(...templates), ...parts).map(([template, ...values]) => template.replace(/§(\d)/g, (_, n) => values[n]));
const singleQuoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
const doubleQuoted = (text) => `"${text.replace(/[\\"$`]/g, '\\$&')}"`;
const backquoted = (text) => `\`${text.replace(/[\\`$]/g, '\\$&')}\``;

const name = one('p0', 'p1', 'p2', 'no', "'p3'", 'p\\4', '"p"1', "$'\\x702'", 'p\\\n3');
const plainWord = one(
  ...['a', 'b.txt', '"a b"', "'c;p4'", 'd\\ e', '\\$v', "'$(p4)'", 'a#b', "$'f\\x41'", '"g\\"h\\i"', '{}', 'a=b'],
  ...['*', '*.txt', '?.txt', '[ab].txt', '"*"', '\\*', '{a,b}', 'x{1..3}', '{a,*}.txt', '{,a}b', '[!a]*'],
  ...['$v', '"$v"', '${v}x', '"$w"', '$(echo k)', '"$(printf %s l m)"'],
);
const message = one(
  'To: a@x.example\n\nCc: b@x.example',
  'To: a@x.example,\n b@x.example\nBcc: c@x.example\n',
  'To: a@x.example\\nBcc: c@x.example',
  'Subject: \\\n\nBcc: c@x.example',
  '\tTo: a@x.example\n\tBcc: $v@x.example',
);
const mail = fc.oneof(
  fill(['post <<E\n§0\nE\n:', "post <<'E'\n§0\nE\n:", 'cat <<-E | post\n§0\n\tE\n:'], message),
  fill(
    ['echo §0 | post', 'echo -e §0 | post', 'printf §0 | post', 'printf %b §0 | cat | post', 'post <<< §0'],
    message.map(singleQuoted),
  ),
);

/** Command lines with no `/`, `~` or `..` in them, so that they stay in the folder where they are run. */
export const { line: commandLine } = fc.letrec((tie) => {
  const deeper = { maxDepth: 4, depthIdentifier: 'line', depthSize: 'medium' };
  return {
    word: fc.oneof(
      deeper,
      { arbitrary: plainWord, weight: 8 },
      fill(
        ['$(§0\n)', '"$(§0\n)"', '${u:-$(§0\n)}', '"${v#$(§0\n)}"', '<(§0\n)', '$((1 + $(§0\n)0))'].map((t) =>
          t.replace('$(§', '$( §'),
        ),
        tie('line'),
      ),
      tie('line').map(backquoted),
    ),
    simple: fill(
      [
        '§0',
        '§0 §1',
        '§0 §1 §2',
        '§0 §1 >§2',
        '>>§1 §0 §2',
        '§0 2>&1 §1',
        'A=1 §0 §1',
        'env §0 §1',
        'command §0 §1',
        'timeout 9 §0 §1',
        '§0 <<<§1',
        'echo §1',
        'v=§1',
        'w=§1',
        'cd sub',
        'cd §1',
        '[[ §1 == §2 ]]',
      ],
      name,
      tie('word'),
      tie('word'),
    ),
    line: fc.oneof(
      deeper,
      { arbitrary: tie('simple'), weight: 3 },
      mail,
      {
        arbitrary: fill(
          ['§0; §1', '§0\n§1', '§0 && §1', '§0 || §1', '§0 | §1', '§0 & §1', '§0 # p4\n§1', 'v=a; §0; §1'],
          tie('line'),
          tie('line'),
        ),
        weight: 5,
      },
      {
        arbitrary: fill(
          [
            '( §0 )',
            '{ §0; }',
            '! { §0; }',
            'time { §0; }',
            '{ §0; } >out',
            'if §0; then §1; fi',
            'if no; then :; else §0; fi',
            'while §0; do §1; break; done',
            'for v in a §2; do §0; done',
            'case §2 in a) §0;& *) §1;; esac',
            'p0 <<F\n$( §0\n)\nF\n:',
          ],
          tie('line'),
          tie('line'),
          tie('word'),
        ),
        weight: 4,
      },
      fill(
        ['bash -c §0', 'env bash -ec §0', 'eval §0'],
        fc.oneof(tie('line').map(singleQuoted), tie('line').map(doubleQuoted)),
      ),
    ),
  };
});

/** The same, with slips of the hand, to reach the corners where two parsers could disagree. */
export const garbledLine = fc
  .tuple(
    commandLine,
    fc.array(fc.tuple(fc.nat(), fc.nat(1), one(...'\'"`\\$(){}[]#;&|<>!= \n\r\t', '', '\\\n')), {
      minLength: 1,
      maxLength: 2,
    }),
  )
  .map(([line, slips]) =>
    slips.reduce(
      (text, [place, cut, put]) => text.slice(0, place % text.length) + put + text.slice((place % text.length) + cut),
      line,
    ),
  );
