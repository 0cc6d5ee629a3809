import { statSync } from 'node:fs';
import { openApp } from '../dist/server/app.js';
import { prune } from '../dist/server/jobs/retention.js';
import { DAY } from '../dist/util/time.js';
import { show, timed } from './support/measure.js';
import { realTexts } from './support/real-text.js';
import { prepareStore } from './support/zonegate.js';

const FILES_A_SESSION = 30;

/** What the store grows by when an agent reads real files, and what is left of that after retention. */
export async function storeSize({ megabytes }) {
  const texts = realTexts(megabytes * 1e6);
  const read = texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0);
  const { home } = await prepareStore('store-size');
  let days = 0;
  const app = await openApp({ home, clock: () => Date.now() + days * DAY });
  const size = async (extent) => {
    await app.store.compact(extent);
    return statSync(home.database).size;
  };

  const empty = await size('whole');
  const milliseconds = await timed(async () => {
    for (const [index, text] of texts.entries()) {
      const session = `reader-${Math.floor(index / FILES_A_SESSION)}`;
      await app.events.report({ agent: 'default', session }, { type: 'content', source: 'tool:read', text });
    }
  });
  const full = await size('journal');
  days += 32;
  await prune(app.store, app.clock(), app.retention);
  // New rows would use the free pages again. Only a rewritten file shows how many there are.
  const pruned = await size('whole');
  await app.close();
  show('The store, for real text that was read', {
    [`${texts.length} files, ${megabytes} MB`]: {
      'MB for each MB': (full - empty) / read,
      'after retention': (pruned - empty) / read,
      'read, MB/s': read / 1000 / milliseconds,
    },
  });
}
