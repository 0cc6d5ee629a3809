import { matchesOf } from '../../util/matches.js';
import { foldWords } from './patterns.js';
import type { Vocabulary } from './vocabulary.js';

const HAN_RUN = /\p{sc=Han}{2,200}/gu;
const KANA = /[\p{sc=Hiragana}\p{sc=Katakana}]/u;

let segmenter: Intl.Segmenter | undefined;

/** The pairs of Han characters that could be a whole name. 王伟 is one in 给王伟发邮件, and none in 给王伟明发邮件. */
export function* shortHanNamesIn(text: string, vocabulary: Vocabulary): Generator<string> {
  const isJapanese = KANA.test(text);
  for (const [run] of matchesOf(HAN_RUN, foldWords(text))) {
    segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' });
    const words = Array.from(segmenter.segment(run), ({ segment }) => segment);
    // Japanese writes little but a title right after a name. In Chinese, any word of the dictionary may stand there.
    const endsName = (word: string | undefined, follows: boolean): boolean =>
      word === undefined || vocabulary.isCommon(word) || (word.length > 1 && !(isJapanese && follows));
    for (const [at, word] of words.entries()) {
      const count = word.length === 1 ? 2 : 1;
      const name = words.slice(at, at + count).join('');
      if (name.length === 2 && endsName(words[at - 1], false) && endsName(words[at + count], true)) yield name;
    }
  }
}
