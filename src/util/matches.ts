/**
 * As `text.matchAll(pattern)`, which copies the pattern first. For a long pattern and a short text, that is most of the work.
 *
 * @param pattern It is global, and matches no empty text.
 */
export function* matchesOf(pattern: RegExp, text: string): Generator<RegExpExecArray> {
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const next = pattern.lastIndex;
    yield match;
    pattern.lastIndex = next;
  }
}
