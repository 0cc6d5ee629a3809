import { ZonegateError } from '../util/errors.js';
import type { WorkspaceRule } from './workspace.js';

/** The hosts that each package manager downloads from by default. */
export const REGISTRIES: Record<string, string[]> = {
  npm: ['registry.npmjs.org', 'registry.yarnpkg.com'],
  pypi: ['pypi.org', 'files.pythonhosted.org'],
  crates: ['index.crates.io', 'static.crates.io'],
  go: ['proxy.golang.org', 'sum.golang.org'],
  maven: ['repo.maven.apache.org', 'repo1.maven.org'],
  rubygems: ['rubygems.org', 'index.rubygems.org'],
};

/** The rules that let confined commands connect to a registry, given by its name or its URL. */
export function registryRules(registry: string): WorkspaceRule[] {
  const name = registry.toLowerCase();
  if (Object.hasOwn(REGISTRIES, name)) return (REGISTRIES[name] ?? []).map((host) => siteRule(`https://${host}`));
  if (/^https?:\/\//.test(name) && URL.canParse(registry)) return [siteRule(new URL(registry).origin)];
  const known = Object.keys(REGISTRIES).join(', ');
  throw new ZonegateError('invalid_request', `--registry ${registry}: give a URL, or one of ${known}`);
}

/** The same for a git remote. One that is reached over SSH needs the user's keys, and so gets none. */
export function remoteRules(remote: string): WorkspaceRule[] {
  return /^https?:\/\//.test(remote) && URL.canParse(remote) ? [siteRule(new URL(remote).origin)] : [];
}

// A connection shows only its host, so nothing narrower could be enforced.
function siteRule(origin: string): WorkspaceRule {
  return { kind: 'url', match: `${origin}/**`, from: ['any'] };
}
