import { isDeepStrictEqual } from 'node:util';
import type { Decision } from '../../schema/decision.js';
import type { PolicyInput } from '../../schema/policy-input.js';
import type { Outcome, Verdict } from '../../schema/verdict.js';
import type { Declarations } from '../../targets/tools/declarations.js';
import { isObject } from '../../util/json.js';
import { entryOf } from '../../util/maps.js';
import type { Bundle } from '../bundle.js';
import { loadPolicy, type Policy } from '../policy.js';
import type { Site } from '../site.js';
import { layOver, type UserBundle } from '../user-bundle.js';
import { argumentsReadBy, NotReplayable, recordedInput, redeclared, requireWhole } from './recorded-input.js';

export interface ReplayedOutcome {
  decision: Outcome;
  enforced: boolean;
  reasons: { code: string; value?: string | undefined; message?: string | undefined }[];
}

type Named = Pick<Decision, 'id' | 'at' | 'agent' | 'tool'>;

export interface ReplayReport {
  total: number;
  unchanged: number;
  changed: (Named & { was: ReplayedOutcome; now: ReplayedOutcome })[];
  skipped: (Named & { why: string })[];
}

interface Question {
  decision: Decision;
  input: PolicyInput;
}

/** Decides recorded calls again by a candidate bundle, each with the grants, origins and counts that it had. */
export class Replay {
  readonly report: ReplayReport = { total: 0, unchanged: 0, changed: [], skipped: [] };
  readonly #candidate: Policy;
  readonly #argumentsRead: string[] | 'all';
  readonly #readsSession: boolean;
  readonly #samePrograms = new Map<Declarations, boolean>();

  constructor(base: Bundle, candidate: UserBundle, site: Site) {
    this.#candidate = loadPolicy(layOver(base, candidate), 0, site);
    this.#readsSession = /\binput\.session\b/.test(Object.values(candidate.content.rules?.sources ?? {}).join('\n'));
    this.#argumentsRead = argumentsReadBy(Object.values(candidate.content.rules?.sources ?? {}));
  }

  /** @param declarations Those by which the calls were read when they were decided. */
  add(decisions: Decision[], declarations: Declarations): void {
    const questions = decisions.flatMap((decision) => this.#questionOf(decision, declarations) ?? []);
    const rulings = this.#candidate.engine.batch((evaluate) =>
      questions.map(({ decision, input }) => ({ decision, now: rulingOf(evaluate(input), input) })),
    );
    this.report.total += decisions.length;
    for (const { decision, now } of rulings) {
      const reasons = decision.reasons.map(({ code, value, rule, message }) => ({
        code,
        value,
        message: rule && message,
      }));
      const was = { decision: decision.decision, enforced: decision.enforced, reasons };
      if (was.decision === now.decision && was.enforced === now.enforced) this.report.unchanged++;
      else this.report.changed.push({ ...named(decision), was, now });
    }
  }

  #questionOf(decision: Decision, declarations: Declarations): Question | undefined {
    try {
      const readsAlike = this.#readsAlike(decision, declarations);
      requireWhole(decision, readsAlike ? this.#argumentsRead : 'all');
      if (this.#readsSession && !decision.history?.sources)
        throw new NotReplayable('it does not list all that its session had read');
      const input = recordedInput(decision, this.#candidate);
      return { decision, input: readsAlike ? input : redeclared(input, decision.cwd, this.#candidate.declarations) };
    } catch (error) {
      if (!(error instanceof NotReplayable)) throw error;
      this.report.skipped.push({ ...named(decision), why: error.message });
      return undefined;
    }
  }

  #readsAlike({ tool, targets }: Decision, then: Declarations): boolean {
    const { tools, programs } = this.#candidate.declarations;
    if (!isDeepStrictEqual(then.tools[tool], tools[tool])) return false;
    if (!targets.some(({ kind }) => kind === 'command')) return true;
    return entryOf(this.#samePrograms, then, () => isDeepStrictEqual(then.programs, programs));
  }
}

function named({ id, at, agent, tool }: Decision): Named {
  return { id, at, agent, tool };
}

function rulingOf({ outcome, enforced, reasons, failure }: Verdict, { targets }: PolicyInput): ReplayedOutcome {
  const worded = reasons.map(({ code, target = -1, rule }) => {
    if (code) return { code, value: targets[target]?.value, message: code === 'policy_error' ? failure : undefined };
    const given = isObject(rule) ? rule : { message: rule };
    return {
      code: typeof given.code === 'string' ? given.code : 'policy_rule',
      message: typeof given.message === 'string' ? given.message : undefined,
    };
  });
  return { decision: outcome, enforced, reasons: worded };
}
