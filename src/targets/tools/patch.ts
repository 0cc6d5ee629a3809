const FILE_HEADERS = [
  /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.*)$/gim,
  /^--- (?:a\/)?([^\t\r\n]*)(?:\t.*)?\r?\n\+\+\+ (?:b\/)?([^\t\r\n]*)/gm,
  /^diff --git (?:a\/(.*) b\/(.*)|(".*|.*"))$/gm,
  /^(?:rename|copy) (?:from|to) (.*)$/gm,
];

/** The files that a patch changes. It is in the `*** Begin Patch` envelope, or is a unified diff. */
export function pathsInPatch(patch: string): string[] {
  const paths = FILE_HEADERS.flatMap((header) => [...patch.matchAll(header)])
    .flatMap((match) => match.slice(1))
    .map((path) => path?.trim())
    .filter((path) => path && path !== '/dev/null');
  // Git's quoted names hold escapes, which could spell any file.
  return paths.some((path) => path.includes('"')) ? [] : paths;
}
