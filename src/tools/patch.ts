const ENVELOPE_FILE = /^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.*)$/gim;
const DIFF_FILES =
  /^--- (?:a\/)?([^\t\r\n]*).*\r?\n\+\+\+ (?:b\/)?([^\t\r\n]*)|^diff --git a\/(.*) b\/(.*)$|^(?:rename|copy) (?:from|to) (.*)$/gm;

/** The files that a patch changes. It is in the `*** Begin Patch` envelope, or is a unified diff. */
export function pathsInPatch(patch: string): string[] {
  return [...patch.matchAll(ENVELOPE_FILE), ...patch.matchAll(DIFF_FILES)]
    .flatMap((match) => match.slice(1))
    .map((path) => path?.trim())
    .filter((path) => path && path !== '/dev/null');
}
