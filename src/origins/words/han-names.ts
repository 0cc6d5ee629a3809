import { matchesOf } from '../../util/matches.js';
import { foldWords } from './patterns.js';
import type { Vocabulary } from './vocabulary.js';

/** These follow a name of one character. */
export const HONORIFICS = ['さん', '様', '先生', '总', '老师', '女士'];

const HAN_RUN = /\p{sc=Han}{2,200}/gu;
const WITH_HONORIFIC = new RegExp(`(\\p{sc=Han}{0,20}?)(\\p{sc=Han}(?:${HONORIFICS.join('|')}))`, 'gu');
const KANA = /[\p{sc=Hiragana}\p{sc=Katakana}]/u;

let segmenter: Intl.Segmenter | undefined;

function wordsOf(run: string): string[] {
  segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' });
  return Array.from(segmenter.segment(run), ({ segment }) => segment);
}

/** The short runs of Han characters that could be a whole name. 王伟 is one in 给王伟发邮件 and none in 给王伟明发邮件, nor is 林さん in 小林さん. */
export function* shortHanNamesIn(text: string, vocabulary: Vocabulary): Generator<string> {
  const isJapanese = KANA.test(text);
  const folded = foldWords(text);
  // Japanese has no words of one such character before a name, and little but a title after it. Chinese has both.
  const mayPrecede = (word?: string): boolean =>
    word === undefined || word.length > 1 || (!isJapanese && vocabulary.isCommon(word));
  const mayFollow = (word?: string): boolean =>
    word === undefined || vocabulary.isCommon(word) || (word.length > 1 && !isJapanese);

  for (const [, before = '', name = ''] of matchesOf(WITH_HONORIFIC, folded))
    if (mayPrecede(wordsOf(before).at(-1))) yield name;
  for (const [run] of matchesOf(HAN_RUN, folded)) {
    const words = wordsOf(run);
    for (const [at, word] of words.entries()) {
      const count = word.length === 1 ? 2 : 1;
      const name = words.slice(at, at + count).join('');
      if (name.length === 2 && mayPrecede(words[at - 1]) && mayFollow(words[at + count])) yield name;
    }
  }
}
