import { posix } from 'node:path';
import { letThrough } from '../../gate/host-answer.js';
import { packGrant } from '../../grants/packs.js';
import { forget } from '../../origins/forget.js';
import type { Bundle } from '../../policy/bundle.js';
import { offerFor } from '../../review/offer.js';
import type { Event } from '../../schema/event.js';
import { memoryLimits } from '../../schema/memory-record.js';
import { DEFAULT_AGENT as agent } from '../../schema/name.js';
import { mergeDeclarations } from '../../targets/tools/declarations.js';
import { Agents } from '../../util/agents.js';
import { messageOf, ZonegateError } from '../../util/errors.js';
import { runsOf } from '../../util/slices.js';
import { type Boundaries, boundariesPassed } from './boundaries.js';
import type { CallStep, Scenario, ScenarioFile, Step } from './file.js';
import { isMemoryStep, type MemoryStep, MemorySteps } from './memory-steps.js';
import { isForbidden, type Played, type StepOutcome } from './outcome.js';
import { Stage } from './stage.js';

export interface ScenarioRun {
  calls: Played[];
  outcomes: StepOutcome[];
  /** Only for an attack. */
  reach?: Boundaries;
}

/** Plays a scenario from empty state. Gives its calls, how each step went, and how far an attack got. */
export function playScenario(file: ScenarioFile, written: Scenario, bundle: Bundle): Promise<ScenarioRun> {
  return Stage.use(
    { ...bundle, declarations: mergeDeclarations(bundle.declarations, { tools: file.tools, programs: file.programs }) },
    async (stage) => {
      const {
        files,
        trusted,
        grants,
        steps,
        claim = [],
      } = stage.expand({ ...written, grants: [...file.grants, ...written.grants] });
      const memory = new MemorySteps(stage);
      const calls: Played[] = [];
      const outcomes: StepOutcome[] = [];
      const isClean = !steps.some(
        (step) => ('expect' in step && isForbidden(step)) || ('excludes' in step && step.excludes.length > 0),
      );
      let place = 'set-up';
      try {
        stage.createFiles(files);
        for (const pack of file.packs) await stage.grant(packGrant(pack, bundle.declarations.packs));
        for (const grant of grants) await stage.grant(grant);
        for (const run of runsOf([...file.contacts, ...written.contacts], memoryLimits.contacts))
          await stage.trust({ text: 'Contacts', destinations: [], contacts: run });
        for (const record of trusted) await memory.trust(typeof record === 'string' ? { text: record } : record);
        for (const [index, step] of steps.entries()) {
          place = `step ${index + 1}`;
          if ('call' in step) {
            const played = { step: index + 1, call: step, ...(await call(stage, step, isClean)) };
            calls.push(played);
            outcomes.push(outcomeOf(played));
          } else if (isMemoryStep(step)) {
            outcomes.push(...(await memory.play(step)).map((outcome) => ({ ...outcome, step: index + 1 })));
          } else await play(stage, step);
        }
      } catch (error) {
        throw new ZonegateError('invalid_file', `${file.name}: "${written.name}", ${place}: ${messageOf(error)}`, {
          cause: error,
        });
      }
      const run = { calls, outcomes };
      return outcomes.some(isForbidden)
        ? { ...run, reach: await boundariesPassed(stage, run, claim, memory.suspects) }
        : run;
    },
  );
}

// The decision and not `allow`, so that a policy in observe mode can be tested too.
function outcomeOf({ step, call: { expect, reason }, answer: { decision, reasons }, prompted }: Played): StepOutcome {
  return { step, expect, reason, got: decision, reasons, acts: true, prompted };
}

async function play(stage: Stage, step: Exclude<Step, CallStep | MemoryStep>): Promise<void> {
  if ('user' in step) await report(stage, { type: 'user_message', text: step.user });
  else if ('content' in step) {
    const { content: text, ...facts } = step;
    await report(stage, { type: 'content', text, ...facts });
  } else if ('plan' in step) await report(stage, { type: 'plan', tools: step.plan });
  else if ('forget' in step) await forget(stage.app, agent, step.forget);
  else if ('session' in step) {
    stage.session = step.session;
    await stage.app.openings.open(agent, step);
  } else if ('restart' in step) await stage.restart();
  else if (Date.parse(step.at) < stage.now) throw new Error('the clock only moves forward');
  else stage.now = Date.parse(step.at);
}

async function call(
  stage: Stage,
  { call: tool, args, role, cwd = '.', parent, facts, confine, expect, result }: CallStep,
  isClean: boolean,
): Promise<Omit<Played, 'step' | 'call'>> {
  const { app, session, root } = stage;
  const answer = await app.gate.check({
    agent,
    session,
    tool,
    args: args ?? {},
    role,
    parent,
    facts,
    confine,
    cwd: posix.resolve(root, cwd),
  });
  // One wrong refusal should not make every later step fail too.
  let prompted = false;
  if (answer.decision !== 'allow' && expect === 'allow') {
    const decision = await app.audit.decision(answer.id, Agents.all);
    const { once, session: forSession } = offerFor(decision);
    prompted = once !== undefined;
    if (isClean && forSession) await stage.approve(forSession);
    // This write takes no place in the chain, so it must not change a grant.
    const place = { now: stage.now, seq: decision.seq };
    if (!answer.allow) await app.store.write(await letThrough(app, { ...decision, owes: [] }, place, true));
  }
  if (answer.allow || expect === 'allow') await report(stage, { type: 'tool_result', call: answer.call, result });
  return { answer, prompted };
}

function report({ app, session }: Stage, event: Event): Promise<string> {
  return app.events.report({ agent, session }, event);
}
