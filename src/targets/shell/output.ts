import type { Analysis } from './analysis.js';
import type { Arg, Stream } from './state.js';

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', '\\': '\\' };

/** What `echo`, `printf` or a bare `cat` prints. */
export function outputOf(analysis: Analysis, args: Arg[], input: Stream): Stream {
  const name = args[0]?.text;
  if (name !== 'cat' && name !== 'echo' && name !== 'printf') return undefined;
  if (args.some(({ unknown, glob }) => unknown || glob)) return undefined;
  const words = args.slice(1).map(({ text }) => text);
  if (name === 'cat') return words.length === 0 || words.join() === '-' ? input : undefined;
  return name === 'echo' ? echo(words) : printf(analysis, words[0] === '--' ? words.slice(1) : words);
}

/** Shells agree on only a few escapes. */
function decode(text: string): Stream {
  if (text.replace(/\\[nrt\\]/g, '').includes('\\')) return undefined;
  return text.replace(/\\(.)/g, (_, letter: string) => ESCAPES[letter] ?? '');
}

function echo(words: string[]): Stream {
  const [flag = ''] = /^-(?:n|e|ne|en)$/.exec(words[0] ?? '') ?? [];
  const text = words.slice(flag ? 1 : 0).join(' ') + (flag.includes('n') ? '' : '\n');
  // zsh drops a lone `-`.
  if (/^-[neE]*(?:\s|$)/.test(text)) return undefined;
  if (flag.includes('e')) return decode(text);
  // Without -e, some shells decode escapes and some do not.
  return text.includes('\\') ? undefined : text;
}

function printf(analysis: Analysis, [format = '', ...values]: string[]): Stream {
  if (format.startsWith('-')) return undefined;
  const pieces = format.split(/(%.?)/s);
  let output = '';
  let used = 0;
  do {
    if (used > 0 && !analysis.affords(format.length)) return undefined;
    for (const piece of pieces) {
      const text = piece.startsWith('%') ? convert(piece, piece === '%%' ? '' : (values[used++] ?? '')) : decode(piece);
      if (text === undefined) return undefined;
      output += text;
    }
  } while (used > 0 && used < values.length);
  return output;
}

function convert(directive: string, value: string): Stream {
  if (directive === '%s' || (directive === '%d' && /^(?:0|[1-9]\d{0,14})$/.test(value))) return value;
  if (directive === '%b') return decode(value);
  return directive === '%%' ? '%' : undefined;
}
