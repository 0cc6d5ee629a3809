// Seeded records and questions for the recall benchmarks. Names and filler words follow Zipf's law.
import { insertRecord, nextSerial, rowOf } from '../dist/memory/insert.js';
import { randomSource } from './support/workload.js';

/** Each topic as a record words it, and as a question does. */
const TOPICS = [
  ['renewal date', 'When is the renewal of'],
  ['account manager', 'Who manages the account of'],
  ['office city', 'In which city is the office of'],
  ['payment terms', 'How do we pay'],
  ['support plan', 'Which plan covers support for'],
  ['preferred carrier', 'Who ships to'],
  ['discount level', 'What discount applies to'],
  ['billing currency', 'In what currency do we bill'],
  ['security contact', 'Who handles security at'],
  ['contract owner', 'Who signed the contract with'],
  ['data region', 'Where do we keep the data of'],
  ['review day', 'When do we review'],
];
const SYLLABLES = [...'bdfgklmnprtvz'].flatMap((consonant) => [...'aiou'].map((vowel) => consonant + vowel));

function word(number, length) {
  return Array.from(
    { length },
    (_, place) => SYLLABLES[Math.floor(number / SYLLABLES.length ** place) % SYLLABLES.length],
  ).join('');
}

/** `count` facts, each under a key of its own. One in five is the user's. */
export function* factsOf(count, seed = 11) {
  const random = randomSource(seed);
  const zipf = (size) => Math.floor(size ** (random(1e6) / 1e6));
  const keys = new Set();
  while (keys.size < count) {
    const customer = `${word(zipf(20_000), 3)}x ${word(zipf(2000), 2)}q`;
    const [topic, asking] = TOPICS[random(TOPICS.length)];
    const key = `${customer}/${topic}`;
    if (keys.has(key)) continue;
    keys.add(key);
    const filler = Array.from({ length: random(12) }, () => `${word(zipf(50_000), 3)}k`).join(' ');
    yield {
      key,
      text: `The ${topic} of ${customer} is ${word(random(1e5), 3)}j. ${filler}`.trim(),
      question: `${asking} ${customer}?`,
      vagueQuestion: `${asking} ${customer.split(' ')[0]}?`,
      source: random(5) === 0 ? 'user' : `web:${zipf(300)}`,
    };
  }
}

/** Writes facts straight to the store with the product's own inserts, which spares a signature for each. */
export async function load({ store }, facts) {
  const agent = 'default';
  let serial = await nextSerial(store, agent);
  let writes = [];
  for (const fact of facts) {
    const { text, key, source } = fact;
    const detail = { sources: [source], author: 'bench', parents: [], evidence: [], version: 1, destinations: [] };
    const row = rowOf({ text, key, type: 'fact' }, detail, {
      agent,
      serial: serial++,
      created_at: Date.now(),
      authority: source === 'user' ? 3 : 0,
    });
    fact.id = row.id;
    writes.push(...insertRecord(row));
    if (writes.length < 200_000) continue;
    await store.write(writes);
    writes = [];
  }
  await store.write(writes);
}
