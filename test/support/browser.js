import { execFileSync } from 'node:child_process';
import { chromium, firefox } from 'playwright-core';

const pathOf = (program) => execFileSync('which', [program], { encoding: 'utf8' }).trim();

export function launchChromium() {
  return chromium.launch({ executablePath: process.env.CHROMIUM || pathOf('chromium') });
}

/** Chromium, or the Firefox that ZONEGATE_TEST_FIREFOX names. Playwright after 1.62 cannot drive Debian's. */
export function launchBrowser() {
  const program = process.env.ZONEGATE_TEST_FIREFOX;
  return program ? firefox.launch({ channel: 'moz-firefox', executablePath: pathOf(program) }) : launchChromium();
}
