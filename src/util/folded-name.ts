export function isAscii(text: string): boolean {
  return /^\p{ASCII}*$/u.test(text);
}

/**
 * One form for all the names that some file system takes for the same. To APFS `ſettings` is `settings` and `conﬁg` is
 * `config`, and HFS+ also skips invisible characters.
 */
export function foldedName(name: string): string {
  if (isAscii(name)) return name.toLowerCase();
  const visible = name.normalize('NFKD').replace(/\p{Default_Ignorable_Code_Point}/gu, '');
  // ẞ reaches ss only by way of ß, and the lower case of Σ depends on what follows it.
  return visible.toLowerCase().toUpperCase().toLowerCase().replaceAll('ς', 'σ').normalize('NFKD');
}
