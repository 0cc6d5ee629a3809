import { statement } from '../store/query.js';
import { insertInto } from '../store/statements.js';
import type { Store } from '../store/store.js';

import { readable } from '../targets/kinds/text.js';
import { sha256 } from '../util/digest.js';
import { entryOf } from '../util/maps.js';

const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const OPENING_WORDS = 3;
const LEFT_OUT = '[…]';

const remember = insertInto('handoffs', ['agent', 'opening', 'words', 'digest'], 'skip');

const startingWith = statement((db, p: { agent: string; openings: string[] }, { each }) =>
  db
    .selectFrom(each(p.openings, 'text').as('wanted'))
    .innerJoin('handoffs', 'handoffs.opening', 'wanted.value')
    .select(['opening', 'words', 'digest'])
    .where('agent', '=', p.agent),
);

/** Only letters and digits count, so that a host may quote, escape, wrap or reflow the text. */
const wordsOf = (text: string): string[] => readable(text).toLowerCase().match(WORD) ?? [];
const digestOf = (words: string[]): string => sha256(words.join(' ')).slice(0, 24);

/** Remembers what the model gave to a scheduler or to another agent, for good: a schedule can fire at any time. */
export async function recordHandoffs(store: Store, agent: string, texts: string[]): Promise<void> {
  const rows = texts
    .map(wordsOf)
    .filter((words) => words.length > 0)
    .map((words) => ({
      agent,
      opening: digestOf(words.slice(0, OPENING_WORDS)),
      words: words.length,
      digest: digestOf(words),
    }));
  await store.write(rows.map(remember));
}

/** The prompt without what the model once handed off. It is the same string if there is none. */
export async function withoutHandoffs(store: Store, agent: string, prompt: string): Promise<string> {
  // Only whole runs between spaces are left out, since part of an address is another address.
  const runs = prompt.split(/(\s+)/);
  const runOf: number[] = [];
  const words = runs.flatMap((run, index) => wordsOf(run).filter(() => runOf.push(index)));

  const starts = new Map<string, number[]>();
  for (let start = 0; start < words.length; start++) {
    for (let end = start + 1; end <= Math.min(start + OPENING_WORDS, words.length); end++) {
      entryOf(starts, words.slice(start, end).join(' '), () => []).push(start);
    }
  }
  const byDigest = new Map([...starts].map(([opening, places]) => [digestOf([opening]), places]));

  for (const handoff of await store.all(startingWith({ agent, openings: [...byDigest.keys()] }))) {
    for (const start of byDigest.get(handoff.opening) ?? []) {
      const end = start + handoff.words;
      if (end > words.length || digestOf(words.slice(start, end)) !== handoff.digest) continue;
      const first = runOf[start] as number;
      runs.fill('', first, (runOf[end - 1] as number) + 1)[first] = LEFT_OUT;
    }
  }
  return runs.join('');
}
