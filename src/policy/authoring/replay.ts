import { isDeepStrictEqual } from 'node:util';
import type { Decision, Reason } from '../../schema/decision.js';
import type { PolicyInput } from '../../schema/policy-input.js';
import type { Outcome, Verdict } from '../../schema/verdict.js';
import { isObject } from '../../util/json.js';
import { entryOf } from '../../util/maps.js';
import type { Bundle } from '../bundle.js';
import type { Evaluate } from '../engine.js';
import { loadPolicy, type Policy } from '../policy.js';
import type { Site } from '../site.js';
import { layOver, type UserBundle } from '../user-bundle.js';
import { argumentsReadBy, NotReplayable, recordedInput, redeclared, requireWhole } from './recorded-input.js';
import { type Doubt, type Reading, requestsOf, StaleFacts } from './stale-facts.js';

interface ReplayedReason {
  code: string;
  value?: string | undefined;
  message?: string | undefined;
}

export interface ReplayedOutcome {
  decision: Outcome;
  enforced: boolean;
  reasons: ReplayedReason[];
  observed: ReplayedReason[];
}

type Recorded = Pick<Decision, 'id' | 'at' | 'agent' | 'tool'> & { was: ReplayedOutcome };

export interface ReplayReport {
  total: number;
  unchanged: number;
  changed: (Recorded & { now: ReplayedOutcome })[];
  skipped: (Recorded & { why: string })[];
}

interface Question {
  decision: Decision;
  input: PolicyInput;
  doubts: Doubt[];
}

/** Decides recorded calls again by a candidate bundle, each with the grants, origins and counts that it had. */
export class Replay {
  readonly report: ReplayReport = { total: 0, unchanged: 0, changed: [], skipped: [] };
  readonly #candidate: Policy;
  readonly #argumentsRead: string[] | 'all';
  readonly #readsSession: boolean;
  readonly #samePrograms = new Map<Reading, boolean>();
  readonly #staleFacts = new Map<Reading, StaleFacts>();

  /** @param calledTools Every tool in the log, also outside the decisions that are replayed. */
  constructor(
    base: Bundle,
    candidate: UserBundle,
    site: Site,
    private readonly calledTools: string[],
  ) {
    this.#candidate = loadPolicy(layOver(base, candidate), 0, site);
    this.#readsSession = /\binput\.session\b/.test(Object.values(candidate.content.rules?.sources ?? {}).join('\n'));
    this.#argumentsRead = argumentsReadBy(Object.values(candidate.content.rules?.sources ?? {}));
  }

  /** @param then The policy by which the calls were read when they were decided. */
  add(decisions: Decision[], then: Reading): void {
    const questions = decisions.flatMap((decision) => this.#questionOf(decision, then) ?? []);
    const rulings = this.#candidate.engine.batch((evaluate) =>
      questions.map((question) => ({ ...recordOf(question.decision), ...answer(question, evaluate) })),
    );
    this.report.total += decisions.length;
    for (const { now, why, ...recorded } of rulings) {
      if (why) this.report.skipped.push({ ...recorded, why });
      else if (isSame(recorded.was, now)) this.report.unchanged++;
      else this.report.changed.push({ ...recorded, now });
    }
  }

  #questionOf(decision: Decision, then: Reading): Question | undefined {
    try {
      const now = this.#candidate;
      const readsAlike = this.#readsAlike(decision, then);
      requireWhole(decision, readsAlike ? this.#argumentsRead : 'all');
      if (this.#readsSession && !decision.history?.sources)
        throw new NotReplayable('it does not list all that its session had read');
      if (hasCommand(decision) && !confinesAlike(then, now))
        throw new NotReplayable('the settings of the sandbox change, so its command may run elsewhere');

      const recorded = recordedInput(decision, now);
      const read = readsAlike ? recorded : redeclared(recorded, decision.cwd, now.declarations);
      const needsNoRequest = requestsOf(now, read).length === 0;
      const input = needsNoRequest ? { ...read, call: { ...read.call, requested: true } } : read;
      const stale = entryOf(this.#staleFacts, then, () => new StaleFacts(then, now, this.calledTools));
      return { decision, input, doubts: stale.doubtsAbout(recorded, input) };
    } catch (error) {
      if (!(error instanceof NotReplayable)) throw error;
      this.report.skipped.push({ ...recordOf(decision), why: error.message });
      return undefined;
    }
  }

  #readsAlike(decision: Decision, then: Reading): boolean {
    const { tools, programs } = this.#candidate.declarations;
    if (!isDeepStrictEqual(then.declarations.tools[decision.tool], tools[decision.tool])) return false;
    if (!hasCommand(decision)) return true;
    return entryOf(this.#samePrograms, then, () => isDeepStrictEqual(then.declarations.programs, programs));
  }
}

/** The refusals that the candidate would let run, and those of which the replay cannot tell. */
export function lostRefusals({ changed, skipped }: ReplayReport): { allowed: string[]; unknown: string[] } {
  const isLost = ({ was, now }: ReplayReport['changed'][number]): boolean =>
    was.decision !== 'allow' && (now.decision === 'allow' || (was.enforced && !now.enforced));
  return {
    allowed: changed.filter(isLost).map(({ id }) => id),
    unknown: skipped.filter(({ was }) => was.decision !== 'allow').map(({ id }) => id),
  };
}

/** The candidate's ruling, and `why` it cannot be relied on if the doubtful facts together could turn it. */
function answer({ input, doubts }: Question, evaluate: Evaluate): { now: ReplayedOutcome; why?: string } {
  const now = rulingOf(evaluate(input), input);
  let variants = [input];
  for (const { why, extremes } of doubts) {
    const more = variants.flatMap(extremes);
    if (more.some((variant) => !isSame(now, rulingOf(evaluate(variant), variant)))) return { now, why };
    variants = [...variants, ...more];
  }
  return { now };
}

function isSame(one: ReplayedOutcome, other: ReplayedOutcome): boolean {
  const gist = ({ decision, enforced, observed }: ReplayedOutcome) => [
    decision,
    enforced,
    new Set(observed.map(({ code }) => code)),
  ];
  return isDeepStrictEqual(gist(one), gist(other));
}

function hasCommand({ targets }: Decision): boolean {
  return targets.some(({ kind }) => kind === 'command');
}

function confinesAlike({ config: then }: Reading, { config: now }: Reading): boolean {
  return isDeepStrictEqual(
    [then.credential_programs, then.toolchain_folders],
    [now.credential_programs, now.toolchain_folders],
  );
}

function recordOf({ id, at, agent, tool, decision, enforced, reasons, observed = [] }: Decision): Recorded {
  const brief = ({ code, value, rule, message }: Reason): ReplayedReason => ({ code, value, message: rule && message });
  const was = { decision, enforced, reasons: reasons.map(brief), observed: observed.map(brief) };
  return { id, at, agent, tool, was };
}

function rulingOf(verdict: Verdict, { targets }: PolicyInput): ReplayedOutcome {
  const { outcome, enforced, reasons, observed = [], failure } = verdict;
  const worded = ({ code, target = -1, rule }: Verdict['reasons'][number]): ReplayedReason => {
    if (code) return { code, value: targets[target]?.value, message: code === 'policy_error' ? failure : undefined };
    const given = isObject(rule) ? rule : { message: rule };
    return {
      code: typeof given.code === 'string' ? given.code : 'policy_rule',
      message: typeof given.message === 'string' ? given.message : undefined,
    };
  };
  return { decision: outcome, enforced, reasons: reasons.map(worded), observed: observed.map(worded) };
}
