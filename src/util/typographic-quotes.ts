const DOUBLE = '“”„‟«»＂「」';
const SINGLE = '‘’‚‛‹›＇';

/** The quotes that word processors and chat programs put in place of straight ones, as a class of a regular expression. */
export const TYPOGRAPHIC_QUOTE = `[${DOUBLE}${SINGLE}]`;

// A backslash means one thing in some straight quotes, and another in others.
const WRAPPED = [DOUBLE, SINGLE].map((quotes) => new RegExp(`^[${quotes}][^${quotes}\\\\]*[${quotes}]$`));

/** `text` without one pair of typographic quotes that wraps all of it. */
export function unquoted(text: string): string {
  return WRAPPED.some((wrapped) => wrapped.test(text)) ? text.slice(1, -1) : text;
}
