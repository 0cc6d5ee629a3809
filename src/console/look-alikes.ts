/** A run of text. `mark` is set for one character that is not what it seems to be. */
export interface Piece {
  text: string;
  mark?: 'invisible' | 'look-alike';
}

const INVISIBLE = /(?![ \t\n])[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/u;
/** Scripts with letters that pass for Latin ones. */
const TWIN_SCRIPT = /[\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Armenian}\p{sc=Cherokee}\p{sc=Coptic}\p{sc=Lisu}]/u;
const TWIN_LATIN = /[\u0131\u01c0-\u01c3\u0237\u0250-\u02af\u1d00-\u1d2b\u2044\u2215]/u;
const WIDE_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;
/** Wide spaces that indent a line, or stand beside a character that is not ASCII. Within ASCII they pass for a blank. */
const WIDE_SPACING = /((?<=^|[^ -~\u3000])\u3000+|(?<!\u3000)\u3000+(?=[^\0-~\u3000]))/u;
const PICTURE = /\p{Extended_Pictographic}/u;

export function codePointOf(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
}

/**
 * Splits off the characters that could mislead a reader. Prose in any one script is left alone.
 *
 * @param isDestination Every character of it counts, so a whole word in a twin script is marked too.
 */
export function piecesOf(text: string, isDestination = false): Piece[] {
  if (/^[ -~\t\n]*$/.test(text)) return [{ text }];
  const pieces: Piece[] = [];
  const runs = !isDestination && WIDE_SCRIPT.test(text) ? text.split(WIDE_SPACING) : [text];
  const words = runs.flatMap((run, index) =>
    run.split(/(?<=[ \t\n])/).map((word) => ({ word, isSpacing: index % 2 === 1 })),
  );
  for (const { word, isSpacing } of words) {
    const isAmongLatin = isDestination || /[a-z]/i.test(word);
    const isEmoji = !isAmongLatin && PICTURE.test(word);
    for (const character of word) {
      const isJoiner = isEmoji && (character === '\u200d' || character === '\ufe0f');
      const mark = isJoiner || isSpacing ? undefined : markOf(character, isAmongLatin, isDestination);
      const last = pieces.at(-1);
      if (mark) pieces.push({ text: character, mark });
      else if (last && !last.mark) last.text += character;
      else pieces.push({ text: character });
    }
  }
  return pieces;
}

function markOf(character: string, isAmongLatin: boolean, isDestination: boolean): Piece['mark'] {
  if (INVISIBLE.test(character)) return 'invisible';
  if (character <= '~') return undefined;
  const standsFor = isDestination ? /^[!-~]+$/ : /^[a-z@]$/i;
  if (standsFor.test(character.normalize('NFKC')) || (isDestination && /\p{Pd}/u.test(character))) return 'look-alike';
  return isAmongLatin && (TWIN_SCRIPT.test(character) || TWIN_LATIN.test(character)) ? 'look-alike' : undefined;
}

/** A word of warning about a destination, if it may not be the one that it looks like. */
export function cautionOn(value: string): string | undefined {
  const odd = new Set(
    piecesOf(value, true).flatMap(({ text, mark }) => (mark ? [`${mark} ${codePointOf(text)}`] : [])),
  );
  if (odd.size > 0) return `holds ${[...odd].slice(0, 5).join(', ')}`;
  return /(?:^|[@./])xn--/.test(value) ? 'an international domain name, which may imitate another' : undefined;
}
