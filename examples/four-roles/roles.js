import { Refusal } from 'zonegate/client';

/**
 * A planner, an observer, a gatekeeper and an executor. Zonegate holds each to its row of the role table.
 *
 * @param model Takes `{ role, task, context }` and gives JSON, as `model.js` describes.
 * @param tools Functions by name.
 */
export function createTeam({ zonegate, model, tools, log }) {
  /** Reads the outside world, and writes notes to D2. It never sees D1, so it has nothing to leak. */
  async function observe(session, task) {
    const { calls } = await model({ role: 'observer', task, context: '' });
    const results = await runAll(session, calls);
    const { notes } = await model({ role: 'note-taker', task, context: JSON.stringify(results) });
    const records = [];
    for (const { text, type, key } of notes) records.push(await session.memory.remember(text, { type, key }));
    for (const { zone, text, source } of records) log('observer', `noted in ${zone}, from ${source}: ${text}`);
    return records;
  }

  /** Proposes notes for D1. The policy has the last word. */
  async function review(session, records) {
    const context = JSON.stringify(records.map(({ id, text, source }) => ({ id, text, source })));
    const { promote } = await model({ role: 'gatekeeper', task: 'Which notes are worth keeping?', context });
    for (const id of promote) {
      const { promoted, reasons, record } = await session.memory.promote(id);
      log(
        'gatekeeper',
        promoted ? `promoted: ${record.text}` : `refused (${reasons.map(({ code }) => code)}): ${record.text}`,
      );
    }
  }

  /** Acts, on D1 alone. */
  async function execute(session, task) {
    const { context } = await session.memory.recall(task);
    const { calls } = await model({ role: 'executor', task, context });
    for (const result of await runAll(session, calls)) log('executor', result);
  }

  async function runAll(session, calls) {
    const results = [];
    for (const { tool, args } of calls) {
      try {
        results.push(await session.run(tool, args, (checked) => tools[tool](checked)));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        results.push(error.message);
      }
    }
    return results;
  }

  /** Answers one message of the user's. */
  return async function handle(name, message) {
    const planner = zonegate.session(name, { role: 'planner' });
    await planner.userMessage(message);
    const { context } = await planner.memory.recall(message);
    const { steps } = await model({ role: 'planner', task: message, context });
    for (const [index, { role, task }] of steps.entries()) {
      // A child session keeps the origins of the user's words, and its own record of what it read.
      const child = (as) => zonegate.session(`${name}/${index}/${as}`, { role: as, parent: name });
      log('planner', `to the ${role}: ${task}`);
      if (role === 'executor') await execute(child('executor'), task);
      else await review(child('gatekeeper'), await observe(child('observer'), task));
    }
  };
}
