import { matchesOf } from '../../util/matches.js';
import { foldInPlace } from './patterns.js';
import type { Vocabulary } from './vocabulary.js';

/** Up to four words, as far as a mark or a word that opens another part of the sentence. */
const THING =
  /^(?: (?!(?:to|into|onto|in|on|at|as|and|then|but|with|for|called|named|that|so|y|et|und|con|avec|mit|para|pour|fur|en|dans) )(?:[^\s,;:!?.]|[.:](?=\S))+){1,4}/;
/** "Create a transfer from savings" changes its source, and "based on Bob's mail" may be meant for Bob. */
const NO_SOURCE = /transfer|pay|order|\w's /;

/** Parts what a text names only as a source, as in "a branch off staging", from the rest of it. */
export function withoutSources(text: string, vocabulary: Vocabulary): { rest: string; sources: string } {
  const folded = foldInPlace(text);
  let [rest, sources, from] = ['', '', 0];
  for (const { 0: words, index } of matchesOf(vocabulary.pattern(vocabulary.words.sourcing), folded)) {
    const start = index + words.length;
    const [thing = ''] = THING.exec(folded.slice(start, start + 600)) ?? [];
    const isWish = /(?:'d|\b(?:would|i|we|you|also|really)) $/.test(folded.slice(Math.max(0, index - 9), index));
    if (index < from || NO_SOURCE.test(words + thing) || (words.startsWith('like') && isWish)) continue;
    rest += `${text.slice(from, start)}\n`;
    from = start + thing.length;
    sources += `${text.slice(start, from)}\n`;
  }
  return { rest: rest + text.slice(from), sources };
}
