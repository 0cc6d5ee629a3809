const HIDDEN = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

function escaped(character: string): string {
  return character.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** One line that cannot move the cursor, start another line or hide a character. */
export function inert(text: string): string {
  return text.replace(HIDDEN, escaped);
}
