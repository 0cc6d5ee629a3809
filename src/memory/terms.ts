import { stemmer } from 'stemmer';
import { trimEnd, UNSPACED } from '../targets/kinds/text.js';
import { sha256 } from '../util/digest.js';

const RUN = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}]){1,64}`, 'gu');
const FILLERS = new Set(
  `a an and are as at be by can did do does for from had has have how i in is it me my of on or our s that the their
   this to was we were what when where which who why will with you your`.split(/\s+/),
);
const QUERY_TERMS = 64;

function fold(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .toLowerCase();
}

/** The words of a text, without case or accents. A script without spaces gives each character and each pair. */
function wordsIn(text: string): string[] {
  const terms: string[] = [];
  for (const [word, unspaced] of fold(text).matchAll(RUN)) {
    if (unspaced === undefined) {
      terms.push(word.normalize('NFD').replace(/[\u0300-\u036F]/g, ''));
      continue;
    }
    let previous = '';
    for (const character of unspaced) {
      terms.push(character);
      if (previous) terms.push(previous + character);
      previous = character;
    }
  }
  return terms;
}

function stemOf(word: string): string {
  return /^[a-z]+$/.test(word) ? stemmer(word) : word;
}

export function termsIn(text: string): string[] {
  return wordsIn(text).map(stemOf);
}

/** The distinct terms worth searching for. A long query keeps its start and its end, where questions are. */
export function termsOfQuery(query: string): string[] {
  const all = wordsIn(query);
  const telling = all.filter((term) => !FILLERS.has(term));
  const terms = [...new Set((telling.length > 0 ? telling : all).map(stemOf))];
  return terms.length > QUERY_TERMS ? [...terms.slice(0, QUERY_TERMS / 2), ...terms.slice(-QUERY_TERMS / 2)] : terms;
}

export function canonicalKey(key: string): string {
  return fold(key).trim().replace(/\s+/g, ' ');
}

/** The same for texts that differ only in case, spacing or a closing mark. */
export function textDigestOf(text: string): string {
  return sha256(trimEnd(canonicalKey(text), '.!。 ')).slice(0, 24);
}
