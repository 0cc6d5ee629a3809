import { configDefaults, defineConfig } from 'vitest/config';

// Tests named *.external.test.js need programs besides Node: opa, bash, PostgreSQL, a browser.
const external = 'test/**/*.external.test.js';

// Those named *.slow.test.js need only Node, but start the CLI many times or try every route.
const slow = 'test/**/*.slow.test.js';

const onNodeAlone = {
  // Loading the source anew for each file would take a quarter of the time.
  isolate: false,
  unstubEnvs: true,
  restoreMocks: true,
  testTimeout: 60_000,
  hookTimeout: 60_000,
};

export default defineConfig({
  test: {
    // Many tests wait for a process, so each core gets a worker.
    maxWorkers: '100%',
    // The provider that tests sign in at warns that it is not set up for production.
    onConsoleLog: (text) => !text.includes('oidc-provider WARNING'),
    projects: [
      {
        test: {
          name: 'core',
          include: ['test/**/*.test.js'],
          exclude: [...configDefaults.exclude, external, slow],
          ...onNodeAlone,
        },
      },
      { test: { name: 'slow', include: [slow], ...onNodeAlone } },
      { test: { name: 'external', include: [external], testTimeout: 600_000, hookTimeout: 600_000 } },
    ],
  },
});
