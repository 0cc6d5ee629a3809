/** A repository's settings: the values of each key. */
export type Settings = Map<string, string[]>;

/** A key and its new values. With none it is removed. */
export type Change = [key: string, values: string[]];

const FREE_KEYS =
  /^(?:user\.(?:name|email)|pull\.(?:rebase|ff)|merge\.(?:ff|conflictstyle)|rebase\.auto(?:stash|squash)|rerere\.enabled|fetch\.prune|core\.(?:autocrlf|eol|filemode|quotepath)|(?:advice|color)\.[a-z]+|branch\.[^\s[]+\.(?:merge|rebase|description|vscode-merge-base|gh-merge-base|github-pr-[a-z-]+))$/;
const NAMES_REMOTE = /^branch\.[^\s[]+\.(?:remote|pushremote)$/;

/** Reads the output of `git config --list -z`. */
export function parseSettings(listing: string): Settings {
  const settings: Settings = new Map();
  for (const entry of listing.split('\0').filter(Boolean)) {
    const [key = '', ...lines] = entry.split('\n');
    settings.set(key, [...(settings.get(key) ?? []), lines.length > 0 ? lines.join('\n') : 'true']);
  }
  return settings;
}

export function changesBetween(before: Settings, after: Settings): Change[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((key) => JSON.stringify(before.get(key)) !== JSON.stringify(after.get(key)))
    .map((key) => [key, after.get(key) ?? []]);
}

/** Whether a confined command may make this change. It runs no program, and sends nothing to a new place. */
export function isFree([key, values]: Change, settings: Settings): boolean {
  if (NAMES_REMOTE.test(key)) return values.every((remote) => remote === '.' || settings.has(`remote.${remote}.url`));
  // The file is rewritten in place, and a reader that meets half of a value must find no section there.
  return FREE_KEYS.test(key) && !values.some((value) => /\[[\w.-]+(?:\s+".*")?\]\s*[a-z][\w-]*\s*=/i.test(value));
}
