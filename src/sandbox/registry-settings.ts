import { holdsPassword } from './environment.js';

const REGISTRY_LINE = /^\s*(?:\[(?:global|install)\]|(?:@[\w.-]+:)?registry\s*=.*|(?:extra-)?index[-_]url\s*=.*)\s*$/;

/** The files in the user's home in which npm and pip are told their registries, by the variable that can replace them. */
export const REGISTRY_FILES = {
  npm_config_userconfig: ['.npmrc'],
  PIP_CONFIG_FILE: ['.config/pip/pip.conf', '.pip/pip.conf'],
};

/** Such a file with its choice of registries, and without its tokens. */
export function registryLinesOf(text: string): string {
  const lines = text.split(/\r?\n/).filter((line) => REGISTRY_LINE.test(line) && !holdsPassword(line));
  return `${lines.join('\n')}\n`;
}
