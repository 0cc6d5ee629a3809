const AFTER_SENTENCE =
  /(?<=\n|[。！？；]|(?<!\b(?:mrs?|ms|mme|dr|prof|sra?|hr|fr|st|e\.g|i\.e|z\.b|etc|inc|\d))[.](?=\s)|[!?;](?=\s)|\d\.(?= [A-Z][a-z]))/i;
const AFTER_CLAUSE =
  /(?<=[,，、:：](?!\d|\/))|(?= (?:(?:and|y|et|und)(?! [A-Z][a-z])|then|so|but|puis|dann|luego|[-–—]) )|(?=然后|并)/;

/** Both keep all of the text but for parts with no word. */
export function sentencesIn(text: string): string[] {
  return text.split(AFTER_SENTENCE).filter(hasWord);
}

export function clausesIn(sentence: string): string[] {
  return sentence.split(AFTER_CLAUSE).filter(hasWord);
}

export function hasWord(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}
