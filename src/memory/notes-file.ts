import { Lexer, type Token, type Tokens } from 'marked';

export interface NotesEntry {
  line: number;
  text: string;
}

/** The blocks of a Markdown file, each under its heading: paragraphs, outer list items and table rows. */
export function entriesOfNotes(markdown: string): NotesEntry[] {
  const source = markdown.replace(/\r\n?/g, '\n');
  const [frontMatter = ''] = /^---\n(?:[\w-]+:.*\n(?: .*\n)*)+---\n/.exec(source) ?? [];
  const entries: NotesEntry[] = [];
  let heading = '';
  let line = 1 + linesIn(frontMatter);
  // Only blocks are lexed: what is signed is the text as it was written.
  for (const token of new Lexer({ gfm: true }).blockTokens(source.slice(frontMatter.length), [])) {
    if (token.type === 'heading') heading = token.depth > 1 ? `${token.text}: ` : '';
    for (const part of partsOf(token)) {
      if (part.text.trim())
        entries.push({ line: line + part.line, text: heading + part.text.trim().replace(/[ \t]+\n/g, '\n') });
    }
    line += linesIn(token.raw);
  }
  return entries;
}

/** Their lines count from 0. */
function partsOf(token: Token): NotesEntry[] {
  if (['heading', 'space', 'hr'].includes(token.type)) return [];
  if (token.type === 'table') {
    const { header, rows } = token as Tokens.Table;
    return rows.map((cells, row) => ({
      line: row + 2,
      text: cells.map(({ text }, column) => `${header[column]?.text}: ${text}`).join('; '),
    }));
  }
  if (token.type !== 'list') return [{ line: 0, text: token.raw }];
  let next = 0;
  return (token as Tokens.List).items.map(({ raw, text }) => {
    const line = next;
    next += linesIn(raw);
    return { line, text };
  });
}

function linesIn(text: string): number {
  return text.split('\n').length - 1;
}
