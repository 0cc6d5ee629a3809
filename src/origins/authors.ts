import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Destination } from '../schema/target.js';
import type { Query } from '../store/query.js';
import { NO_SYMLINKS } from '../targets/kinds/path.js';
import { readable } from '../targets/kinds/text.js';
import { nameOf } from '../targets/names.js';
import { entryOf } from '../util/maps.js';
import { giveOriginInSession, keysOf, type Moment } from './evidence.js';
import type { ReadingPolicy } from './intake.js';
import { namedIn, resolvePaths } from './named.js';
import { identifiersIn } from './phrases.js';
import { type Author, MOST_AUTHORS, noteAuthors, partyOf } from './session-state.js';
import type { StateChange } from './sessions.js';
import { sourceTag } from './untrusted.js';
import { stancesOf } from './words/forbidding.js';
import { vocabularyOf } from './words/vocabulary.js';

/** What an author wrote counts up to here. */
const AUTHORED_CHARS = 20_000;

/** From one of these on, a mail or a message repeats somebody else's. */
const OTHERS_WORDS = new RegExp(
  [
    '^[ \\t]*(?:-{2,}[^\\n]{0,60}-{2,}|_{5,})[ \\t]*$',
    '^[ \\t*]*(?:from|de|von|发件人|寄件者|差出人|送信者)[ \\t*]*[:：]',
    '^.{0,300}(?:wrote|writes|escribió|a écrit|schrieb.{0,200}|写道|寫道|書きました)[ \\t]*[:：]',
    // A reply's header has an address or a time, may be wrapped, and ends in a colon.
    '^(?:(?:on|le|am|el) .{0,200}\\n)?.{0,300}(?:<[^<>\\s]{1,200}@[^<>\\s]{1,200}>|\\b20\\d\\d\\b.{0,40}\\d:\\d\\d).{0,80}(?:\\n.{0,80})?[:：][ \\t]*$',
    '^(?:on|le|am|el) .{0,200}\\n.{0,200}(?:wrote|escribió|écrit|schrieb).{0,200}:',
    'forwarded (?:message|mail|email|from)|original message|mensaje reenviado|message transféré|weitergeleiteten? nachricht|message réexpédié|转发的?邮件|転送(?:された)?メッセージ',
    '<blockquote|<div[^<>]{0,200}(?:gmail_quote|yahoo_quoted|divRplyFwdMsg|moz-forward)|^>>>',
  ].join('|'),
  'im',
);
const QUOTED_LINE = /^[ \t]*(?:>|&gt;).*$/gm;
const QUOTED_SPEECH = /"[^"\n]{0,2000}"|[“„«「][^“„«「”»」]{0,2000}[”“»」]|```[^`]{0,20000}```/g;

/** A text without what its author only quotes or forwards. */
export function ownWordsIn(text: string, isForward = false): string {
  const start = text.slice(0, AUTHORED_CHARS).replace(/\r\n?/g, '\n');
  const end = start.search(OTHERS_WORDS);
  if (end < 0 && isForward) return '';
  // A cut inside a word would make a value that nobody wrote.
  const own =
    end >= 0
      ? start.slice(0, end)
      : text.length > AUTHORED_CHARS
        ? start.slice(0, Math.max(0, start.lastIndexOf(' ')))
        : start;
  // A name or a file in quotes is still the author's.
  return own.replace(QUOTED_LINE, '').replace(QUOTED_SPEECH, (quoted) => (/\s.*\s|\n/s.test(quoted) ? '\n' : quoted));
}

const WRITTEN_BY = '@by ';

/** The author that a piece of evidence names, by `partyOf`, if it is about one. */
export function authorIn(origin: string): string | undefined {
  return origin.startsWith(WRITTEN_BY) ? origin.slice(WRITTEN_BY.length) : undefined;
}

/** Notes who wrote which destinations and requests. A check decides what that is worth, since the user may name the author later. */
export async function takeAuthored(
  event: Moment & { source: string },
  texts: { author: Destination; text: string }[],
  { words, declarations }: ReadingPolicy,
): Promise<{ change: StateChange; writes: Query[] }> {
  const vocabulary = vocabularyOf(words);
  const authors = new Map<string, { party: Author['party']; names: Set<string>; requests: Set<string> }>();
  for (const [index, { author, text }] of texts.entries()) {
    if (authors.size === MOST_AUTHORS && !authors.has(partyOf(author))) continue;
    if (index > 0) await nextTurn();
    const { kind, value, domain } = author;
    const { names, requests } = entryOf(authors, partyOf(author), () => ({
      party: { kind, value, domain },
      names: new Set<string>(),
      requests: new Set<string>(),
    }));
    const { permitted } = stancesOf(readable(text), vocabulary);
    const { destinations, frontPages, paths } = namedIn(permitted, false);
    const absolute = resolvePaths(
      paths.filter((path) => path.startsWith('/')),
      NO_SYMLINKS,
    );
    for (const destination of [...destinations, ...frontPages, ...absolute]) names.add(nameOf(destination));
    for (const name of identifiersIn(permitted)) names.add(name);
    for (const request of vocabulary.requestsIn(permitted, declarations)) requests.add(request);
  }

  return {
    change(state) {
      if (authors.size > 0) noteAuthors(state, [...authors.values()], event.at);
    },
    writes: [...authors].flatMap(([author, { names }]) =>
      giveOriginInSession(event, keysOf(event.agent, names), WRITTEN_BY + author, sourceTag(event.agent, event.source)),
    ),
  };
}
