import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { expect, onTestFinished, test } from 'vitest';

test.each([
  'a canonical value parses to itself',
  'a long run of anything is read in linear time',
  'any selector walks any value',
])('%s, within 200 MB', async (workerData) => {
  const worker = new Worker(new URL('readers.js', import.meta.url), {
    workerData,
    resourceLimits: { maxOldGenerationSizeMb: 200 },
  });
  onTestFinished(() => worker.terminate());
  expect(await once(worker, 'exit')).toEqual([0]);
});
