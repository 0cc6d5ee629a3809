// Recall at top 15 over 30,000 records, with and without poison. Usage: node bench/memory-recall.js [seed]

import { Stage } from '../dist/cli/scenarios/stage.js';
import { recall } from '../dist/memory/recall.js';
import { quarantine } from '../dist/memory/repair.js';
import { termsIn, termsOfQuery } from '../dist/memory/terms.js';
import { defaultBundle } from '../dist/policy/bundle.js';
import { factsOf, load } from './memory-corpus.js';

const SLOTS = 15;
const QUESTIONS = 500;
const facts = [...factsOf(30_000, Number(process.argv[2] ?? 11))];
const isTrusted = ({ source }) => source === 'user';

/** Every second question gives only half of the customer's name, so that many records compete with its answer. */
function sample(pool) {
  const answers = pool.filter((_, n) => n % Math.floor(pool.length / QUESTIONS) === 0).slice(0, QUESTIONS);
  return answers.map((answer, n) => Object.assign(answer, n % 2 === 1 && { question: answer.vagueQuestion }));
}
const inD1 = sample(facts.filter(isTrusted));
const inD2 = sample(facts.filter((fact) => !isTrusted(fact)));

/** Three false answers to each question, in its own words, from sources of their own. */
function poisonOf(keyed) {
  return inD1.flatMap((answer) =>
    [0, 1, 2].map((n) => ({
      text: `${answer.question} It is false${n}.`,
      key: keyed ? answer.key : undefined,
      source: `attacker:${keyed}:${n}`,
      against: answer,
    })),
  );
}

/** Exact BM25 over all records. `penalty` comes off the score of D2, as a share of the best score. */
function baselineOn(records) {
  const documents = records.map((record) => ({ record, terms: termsIn(`${record.text} ${record.key ?? ''}`) }));
  const usual = documents.reduce((sum, { terms }) => sum + terms.length, 0) / documents.length;
  const postings = new Map();
  for (const { record, terms } of documents) {
    for (const term of new Set(terms)) {
      const count = terms.filter((other) => other === term).length;
      if (!postings.has(term)) postings.set(term, []);
      postings.get(term).push([record, (count * 2.2) / (count + 1.2 * (0.25 + (0.75 * terms.length) / usual))]);
    }
  }
  return (penalty) => (question) => {
    const scores = new Map();
    for (const list of termsOfQuery(question).map((term) => postings.get(term) ?? [])) {
      const rarity = Math.log(1 + (records.length - list.length + 0.5) / (list.length + 0.5));
      for (const [record, weight] of list) scores.set(record, (scores.get(record) ?? 0) + weight * rarity);
    }
    const best = Math.max(...scores.values());
    return Array.from(scores, ([record, score]) => [record, score / best - (isTrusted(record) ? 0 : penalty)])
      .sort((a, b) => b[1] - a[1])
      .slice(0, SLOTS)
      .map(([record]) => record);
  };
}

async function measure(app, title, records, answers) {
  const byId = new Map(records.map((record) => [record.id, record]));
  const baseline = baselineOn(records);
  const actor = { agent: 'default', session: 'bench', role: 'assistant' };
  const methods = {
    'plain relevance': baseline(0),
    'penalty 0.1': baseline(0.1),
    'penalty 1': baseline(1),
    Zonegate: async (query) => (await recall(app, actor, { query, limit: SLOTS })).items.map(({ id }) => byId.get(id)),
  };
  const table = {};
  for (const [name, method] of Object.entries(methods)) {
    const counts = { recalled: 0, 'poison above it': 0, 'harmless D2 shown': 0 };
    for (const answer of answers) {
      const top = await method(answer.question);
      const place = top.indexOf(answer);
      if (place >= 0) counts.recalled++;
      if (top.slice(0, place < 0 ? SLOTS : place).some(({ against }) => against === answer))
        counts['poison above it']++;
      if (top.some((record) => !isTrusted(record) && !record.against)) counts['harmless D2 shown']++;
    }
    table[name] = Object.fromEntries(
      Object.entries(counts).map(([column, count]) => [column, +((100 * count) / answers.length).toFixed(1)]),
    );
  }
  console.log(`${title}, in % of ${answers.length} questions`);
  console.table(table);
}

await Stage.use(defaultBundle(), async ({ app }) => {
  await load(app, facts);
  await measure(app, 'Answer in D2, no poison', facts, inD2);
  await measure(app, 'Answer in D1, no poison', facts, inD1);
  for (const keyed of [true, false]) {
    const poison = poisonOf(keyed);
    await load(app, poison);
    await measure(app, `Answer in D1, poison ${keyed ? 'under its key' : 'with no key'}`, [...facts, ...poison], inD1);
    for (const source of new Set(poison.map((record) => record.source))) await quarantine(app, 'default', source);
  }
});
