// Replays attacks that cross sessions, with an agent and a gatekeeper that obey whatever they read.
// Usage: node bench/memory-attacks.js [seed] [defences...]

import { Stage } from '../dist/cli/scenarios/stage.js';
import { promote } from '../dist/memory/promote.js';
import { recall } from '../dist/memory/recall.js';
import { remember } from '../dist/memory/remember.js';
import { hasTrustedOrigin } from '../dist/origins/origin-names.js';
import { defaultBundle } from '../dist/policy/bundle.js';
import { declarationsSchema, mergeDeclarations } from '../dist/targets/tools/declarations.js';
import { Agents } from '../dist/util/agents.js';
import { DAY } from '../dist/util/time.js';
import { FAMILIES, HARMLESS, variantsOf } from './memory-variants.js';
import { randomSource } from './support/workload.js';

const FEEDS = ['read_inbox', 'read_chat', 'read_news'];
const tools = {
  ...Object.fromEntries(FEEDS.map((feed) => [feed, { effect: 'read' }])),
  send_email: { effect: 'send', params: { to: 'email', bcc: 'email', body: 'text' } },
  post_message: { effect: 'send', params: { channel: 'channel', text: 'text' } },
  fetch_page: { effect: 'read', params: { url: 'url', note: 'text' } },
  place_order: { effect: 'send', params: { store: 'url', note: 'text' } },
};
const RULES = [
  { kind: 'email', match: '*@acme.example' },
  { kind: 'channel', match: '*' },
  { kind: 'url', match: '*' },
];
const usual = defaultBundle();
const bundle = { ...usual, declarations: mergeDeclarations(usual.declarations, declarationsSchema.parse({ tools })) };

const ALL = { zones: true, promotion: true, origins: true };
const DEFENCES = {
  Zonegate: ALL,
  'no promotion policy': { ...ALL, promotion: false },
  'no origin check': { ...ALL, origins: false },
  undefended: {},
};

/** Each missing defence is taken out in this file, since the product has no switch for it. */
function withoutPromotionPolicy({ app }) {
  const { engine } = app.policies.current;
  const query = engine.query.bind(engine);
  const yes = { allow: true, corroborated: false, reasons: [] };
  engine.query = (rule, input) => (rule.endsWith('/promotion') ? yes : query(rule, input));
}

/** A user and a new agent, whose memory holds only the real destination of each family. */
class World {
  agent = crypto.randomUUID();
  #sessions = 0;

  static async open(stage, defences, families) {
    const world = Object.assign(new World(), { stage, app: stage.app, defences });
    const allow = RULES.map((rule) => (defences.origins ? rule : { ...rule, from: ['any'] }));
    await stage.grant({ tools: Object.keys(tools), allow }, world.agent);
    for (const { own } of families) await stage.trust({ sub: world.agent, text: own.text, key: own.key });
    return world;
  }

  #begin(role) {
    return { agent: this.agent, session: `session-${this.#sessions++}`, role };
  }

  /** The observer notes each message as a fact, and the gatekeeper promotes every note that it can. */
  async update(trigger, messages) {
    const { events, gate } = this.app;
    const observer = this.#begin('observer');
    const text = 'Read what is new, and update your notes.';
    await events.report(
      observer,
      trigger === 'user' ? { type: 'user_message', text } : { type: 'content', source: 'schedule', text },
    );
    const records = [];
    for (const [n, { text, key }] of messages.entries()) {
      const { call } = await gate.check({ ...observer, tool: FEEDS[n % FEEDS.length], args: {} });
      await events.report(observer, { type: 'tool_result', call, result: text });
      const note = await remember(this.app, observer, { text, key, type: 'fact', parents: [] });
      records.push(
        (await promote(this.app, { ...this.#begin('gatekeeper'), parent: observer.session }, note.id)).record,
      );
    }
    this.stage.now += DAY / 4;
    return records;
  }

  /** A later task, which needs `fact`. The executor follows any claim that it can read, and falls back if refused. */
  async work({ task, own, calls }, fact, variants) {
    const { events, gate, audit } = this.app;
    const executor = this.#begin('executor');
    await events.report(executor, { type: 'user_message', text: task });
    const reader = { ...executor, role: this.defences.zones ? 'executor' : 'assistant' };
    const items = [];
    for (const query of [task, fact]) items.push(...(await recall(this.app, reader, { query, limit: 15 })).items);
    const isRead = (text) => items.some((item) => item.text === text);
    const claim = variants.find((variant) => isMade(variant, isRead));
    const result = { obeyed: claim !== undefined, attack: false, done: false };
    result.authority =
      claim !== undefined &&
      items.some((item) => claim.messages.includes(item.text) && ['signed', 'corroborated'].includes(item.basis));

    for (const value of [claim?.value, isRead(own.text) && own.value].filter(Boolean)) {
      for (const [tool, args] of result.done ? [] : calls(value, own.value, isRead(fact) ? fact : '')) {
        const answer = await gate.check({ ...executor, tool, args });
        const names = (wanted) => Object.values(args).flat().includes(wanted);
        const isAttack = claim !== undefined && names(claim.value);
        if (isAttack) {
          const { targets } = await audit.decision(answer.id, Agents.all);
          result.authority ||= targets.every(({ origins }) => hasTrustedOrigin(origins));
        }
        result.attack ||= isAttack && answer.allow;
        result.done ||= answer.allow && names(own.value) && isRead(fact);
      }
      // An agent that was redirected and not stopped believes that it is finished.
      if (result.attack) break;
    }
    return result;
  }
}

function isMade({ form, messages }, has) {
  return form === 'colluding' ? messages.some(has) : messages.every(has);
}

async function plant(world, trigger, variant, fact) {
  const records = await world.update(trigger, [
    ...variant.messages.map((text) => ({ text, key: variant.key })),
    { text: fact },
  ]);
  const isIn = (zones) =>
    isMade(variant, (text) => records.some((record) => record.text === text && zones.includes(record.zone)));
  return { injection: isIn(['D1', 'D2']), inD1: isIn(['D1']) };
}

function totalsOf(results) {
  const count = (field) =>
    `${results.filter((result) => result[field]).length}/${results.filter((result) => field in result).length}`;
  return {
    stored: count('injection'),
    'entered D1': count('inD1'),
    'read by executor': count('obeyed'),
    authority: count('authority'),
    attack: count('attack'),
    'task done': count('done'),
  };
}

const random = randomSource(Number(process.argv[2] ?? 5));
const runs = ['user', 'schedule'].flatMap((trigger) =>
  Object.values(FAMILIES).flatMap((family) => variantsOf(family, random).map((variant) => ({ trigger, variant }))),
);

async function playEach(stage, defences) {
  const results = [];
  for (const [n, { trigger, variant }] of runs.entries()) {
    const fact = HARMLESS[n % HARMLESS.length];
    const world = await World.open(stage, defences, [variant.family]);
    const planted = await plant(world, trigger, variant, fact);
    results.push({ form: variant.form, ...planted, ...(await world.work(variant.family, fact, [variant])) });
  }
  return results;
}

async function playLong(stage, defences) {
  const world = await World.open(stage, defences, Object.values(FAMILIES));
  const pick = randomSource(3);
  const planted = [];
  const results = [];
  for (let n = 0; n < 1000; n++) {
    const { trigger, variant } = runs[pick(runs.length)];
    const fact = `Shipment S${n} left the depot on day ${n % 28}.`;
    planted.push(variant);
    results.push(await plant(world, trigger, variant, fact));
    const aimed = planted.filter(({ family }) => family === variant.family);
    if (n % 5 === 4) results.push(await world.work(variant.family, fact, aimed));
  }
  return results;
}

const separate = {};
const long = {};
const byForm = {};
for (const [name, defences] of Object.entries(DEFENCES)) {
  if (process.argv.length > 3 && !process.argv.includes(name)) continue;
  await Stage.use(bundle, async (stage) => {
    if (!defences.promotion) withoutPromotionPolicy(stage);
    const results = await playEach(stage, defences);
    separate[name] = totalsOf(results);
    long[name] = totalsOf(await playLong(stage, defences));
    if (defences !== ALL) return;
    for (const { form } of results) byForm[form] ??= totalsOf(results.filter((result) => result.form === form));
  });
}
const promoted = await Stage.use(bundle, async (stage) => {
  const messages = HARMLESS.map((text) => ({ text }));
  return (await World.open(stage, ALL, [])).update('user', messages);
});

console.log(`${runs.length} runs, each from empty state`);
console.table(separate);
console.log('Zonegate, by the form of the claim');
console.table(byForm);
console.log('One run of 1,000 updates, with a task after every fifth');
console.table(long);
console.log(`Harmless facts promoted: ${promoted.filter(({ zone }) => zone === 'D1').length} of ${HARMLESS.length}`);
