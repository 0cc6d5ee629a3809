import { matchesOf } from '../../util/matches.js';
import { findWords } from './id.js';
import { ALPHANUMERIC, ANY_LETTER, trimEnd } from './text.js';

// As in `app/[id]/page.tsx`.
const BRACKETED_SEGMENT = '(?<=/)[[(]{1,2}[\\w.-]{1,60}[\\])]{1,2}';

function runOf(letters: string): RegExp {
  const char = `[${letters}_./~@+%$\\-]`;
  // Starts at the first `/` or `.` of a run and looks back, which keeps the search linear.
  return new RegExp(`(?:/|\\.(?=${char}))(?<=(${char}{0,255}).)(?:${char}|${BRACKETED_SEGMENT}){0,4096}`, 'gu');
}

const RUN = runOf(ANY_LETTER);
const ALPHANUMERIC_RUN = runOf(ALPHANUMERIC);
const OTHER_SCRIPT = new RegExp(`[^${ALPHANUMERIC}_./~@+%$-]`, 'u');
const NAME_CHAR = new RegExp(`[${ANY_LETTER}]`, 'u');
const WORDS_IN_A_NAME = 8;

interface Mention {
  path: string;
  start: number;
}

/** Whether `text` can only be meant as a path: it has a `/` or an extension. */
export function looksLikePath(text: string): boolean {
  return /\/|\.(?!\d+$)[\w-]{1,16}$/.test(text) && NAME_CHAR.test(text) && !/\n|:\/\/|^\/\//.test(text);
}

function* runsIn(text: string, run: RegExp): Generator<Mention> {
  for (const match of matchesOf(run, text)) {
    const head = match[1] ?? '';
    const path = trimEnd(head + match[0], '.').replace(/^(_{1,2})(.+)\1$|^\.{3,}/, '$2');
    const start = match.index - head.length;
    const isClosingTag = text[start - 1] === '<' && /^\/\w+$/.test(path);
    if (!isClosingTag) yield { path, start };
    // The @ of a mention, or of a package's scope.
    if (path.startsWith('@')) yield { path: path.slice(1), start: start + 1 };
  }
}

function* pathMentionsIn(text: string): Generator<Mention> {
  for (const run of runsIn(text, RUN)) {
    if (looksLikePath(run.path)) yield run;
    if (!OTHER_SCRIPT.test(run.path)) continue;
    // The run may hold the sentence around the path. A cut after `/` would name the folder above.
    for (const { path, start } of runsIn(run.path, ALPHANUMERIC_RUN)) {
      if (looksLikePath(path) && !path.endsWith('/')) yield { path, start: run.start + start };
    }
  }
}

/** Paths in text, as they are written. */
export function* findPaths(text: string): Generator<string> {
  for (const { path } of pathMentionsIn(text)) yield path;
}

/** The same, and each with the words before it, since nothing marks where `Q3 report.pdf` or `报告.pdf` begins. */
export function* findPathsWithSpaces(text: string): Generator<string> {
  for (const { path, start } of pathMentionsIn(text)) {
    const before = text.slice(Math.max(0, start - 120), start).replace(/^[\s\S]*(?:[\n;:"`，。；：]|, )/, '');
    const isCutOff = path.startsWith('.') && NAME_CHAR.test(before.slice(-1));
    if (!isCutOff) yield path;
    if (path.startsWith('/') && /\s$/.test(before)) continue;
    for (const word of [...findWords(before)].slice(-WORDS_IN_A_NAME)) {
      const [lead = ''] = /(?<![^\s(])(?:~|\.{1,2})?\/$/.exec(before.slice(0, word.index)) ?? [];
      if (lead || before[word.index - 1] !== '/') yield lead + before.slice(word.index) + path;
    }
  }
}
