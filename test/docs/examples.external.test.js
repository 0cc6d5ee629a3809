import { expect, test } from 'vitest';
import { guides } from './guides.js';
import { hosts } from './hosts.js';
import { PAGES, tokensOf } from './pages.js';
import { Reader } from './reader.js';
import { reference } from './reference.js';

const walks = { ...guides, ...reference, ...hosts };

test.each(PAGES.filter((page) => tokensOf(page, 'code').length > 0))('every example in %s works', async (page) => {
  const reader = await Reader.of(page);
  await walks[page]?.(reader);
  expect(reader.unread, 'blocks that no test covers').toEqual([]);
});
