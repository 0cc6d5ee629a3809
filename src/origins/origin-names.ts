/** A row of a trusted list that the user has not named. */
export const LISTED = 'listed';
/** Such a row, if the user's words fit it and another equally well. Or a sender who uses the name of such a row. */
export const TIED = 'tied';
/** A URL that stands in an allowed page, on that page's own host. */
export const LINKED = 'linked';
/** It stands in the own words of a known person. */
export const RELAYED = 'relayed';

// The rest are stored like origins, but are none.

/** The user's words forbid it. */
export const FORBIDDEN = '@forbidden';
/** The user's words forbid to change or delete it. */
export const SPARED = '@spared';
/** The user let it be read: at a host's prompt, in pasted text or as a source. It counts as `user` for that alone. */
export const MAY_BE_READ = '@readable';
/** The model wrote it in a call before the user had named it. It comes back as `trusted` only if the user names its row. */
export const WRITTEN = 'delegated';
/** The model may have stored it in a trusted list, under a name of its own choice. No result gives it an origin. */
export const PLANTED = '@planted';

export function hasTrustedOrigin(origins: readonly string[]): boolean {
  return origins.includes('user') || origins.includes('trusted');
}

export function hasKnownOrigin(origins: readonly string[]): boolean {
  return hasTrustedOrigin(origins) || origins.includes('earlier') || origins.includes(LISTED);
}
