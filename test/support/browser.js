import { execFileSync } from 'node:child_process';
import { chromium, firefox } from 'playwright-core';

const pathOf = (program) => execFileSync('which', [program], { encoding: 'utf8' }).trim();

/** Chromium, or the Firefox that ZONEGATE_TEST_FIREFOX names. Playwright 1.66 cannot drive Debian's, so it is held at 1.62. */
export function launchBrowser() {
  const { ZONEGATE_TEST_FIREFOX: program, CHROMIUM } = process.env;
  return program
    ? firefox.launch({ channel: 'moz-firefox', executablePath: pathOf(program) })
    : chromium.launch({ executablePath: CHROMIUM || pathOf('chromium') });
}
