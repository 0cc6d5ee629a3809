// Scripts in sed and awk mostly just filter text. These tell such a script from one that may do more.

const BRACKETS = String.raw`\[(?:\^|(?!\^))(?:\]|(?!\]))(?:\[:\w+:\]|\[(?![:.=])|[^\[\]\n])*\]`;
const pattern = (end: string): string => String.raw`(?:\\.|${BRACKETS}|(?!${end})[^\\\[\n])*${end}`;
const replacement = (end: string): string => String.raw`(?:\\[^]|(?!${end})[^\\\n])*${end}`;

const SED_TOKEN = new RegExp(
  [
    String.raw`[\s;{}!,$~+\d=dDgGhHlnNpPqQxz]`,
    `/${pattern('/')}[IM]*`,
    `s([/|#,:@!%~_;=+])${pattern('\\1')}${replacement('\\1')}[gpiImM\\d]*`,
    `y/${replacement('/')}${replacement('/')}`,
    String.raw`[aic](?:\\[^]|[^\\\n])*`,
    String.raw`[:btT] *\w*(?= *(?:[;}\n]|$))`,
    String.raw`#[^\n]*`,
  ].join('|'),
  'gy',
);

/** What is left of a script from its first command that may do more than filter text. */
export function afterSedFilters(script: string): string {
  return script.replace(SED_TOKEN, '');
}

/** False for the commands `e`, `r` and `w`, the flags `e` and `w`, and whatever is not understood. */
export function sedOnlyFilters(script: string): boolean {
  return afterSedFilters(script) === '';
}

/** False for whatever could be a pipe, a redirection, or a call of `system` or `getline`. */
export function awkOnlyFilters(source: string): boolean {
  // Awks differ on where a regular expression ends, so strings are told from code only if there is none.
  const code = source.replace(/"(?:\\.|[^"\\\n])*"|(".*)/gs, '$1 ');
  const script = /["/#]/.test(code) ? source : code;
  if (/system|getline|ARG[VC]|SYMTAB|extension|@\s*[A-Za-z_]|\\\r?\n/.test(script)) return false;
  const printing = script.indexOf('print');
  return printing < 0 || !/[>|]/.test(script.slice(printing).replaceAll('||', ''));
}
