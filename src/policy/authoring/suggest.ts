import { exactRuleFor } from '../../grants/approvals.js';
import type { Decision } from '../../schema/decision.js';
import type { Rule, Terms } from '../../schema/grant.js';
import { limits } from '../../util/limits.js';
import { entryOf } from '../../util/maps.js';
import { assess } from '../assessment.js';

type Target = Decision['targets'][number];

/** Why the draft does not cover a call. */
export type Gap = 'untrusted' | 'unconfirmed' | 'inexact' | 'unrequested' | 'refused';

/** Drafts the narrowest grants for recorded calls: one for each tool, naming each value in the parameters it had. */
export class GrantDraft {
  /** The ids of the decisions that the draft leaves uncovered. */
  readonly gaps = new Map<Gap, string[]>();
  readonly #rulesByTool = new Map<string, Map<string, Rule>>();

  /** @param unconfirmed Also name destinations that the model made up, or decoded from untrusted content. */
  constructor(private readonly unconfirmed = false) {}

  get grants(): Terms[] {
    const sorted = <Value>(map: Map<string, Value>) => [...map].sort(([a], [b]) => (a < b ? -1 : 1));
    return sorted(this.#rulesByTool).flatMap(([tool, rules]) => {
      const allow = sorted(rules).map(([, rule]) => rule);
      const { rulesPerGrant: most } = limits;
      const length = Math.max(1, Math.ceil(allow.length / most));
      return Array.from({ length }, (_, part) => ({
        tools: [tool],
        allow: allow.slice(part * most, (part + 1) * most),
      }));
    });
  }

  add(decision: Decision): void {
    const gap = this.#cover(decision);
    if (gap) entryOf(this.gaps, gap, () => []).push(decision.id);
  }

  #cover({ tool, targets, reasons, requested }: Decision): Gap | undefined {
    const assessment = assess({ reasons, targets });
    if (assessment.reasons.includes('nothing')) return 'refused';
    if (tool.includes('*')) return 'inexact';
    const needy = targets
      .map((target, index) => ({ ...target, ...assessment.targets[index] }))
      .filter((target) => target.needs_rule);
    // Where untrusted content steered a call, only what the user named in it says what the user wants.
    const isSteered = needy.some((target) => target.only_in_d2);
    const wanted = needy.filter(
      (target) => target.from_user || (!isSteered && (this.unconfirmed || target.agent_may_choose)),
    );
    const rules = wanted.flatMap((target) => ruleFor(target) ?? []);
    if (rules.length > 0 || needy.length === 0) this.#allow(tool, rules);
    if (isSteered) return 'untrusted';
    if (requested === false && targets.every(({ kind }) => kind === 'link' || kind === 'undeclared'))
      return 'unrequested';
    if (wanted.length < needy.length) return 'unconfirmed';
    return rules.length < wanted.length ? 'inexact' : undefined;
  }

  #allow(tool: string, rules: Rule[]): void {
    const known = entryOf(this.#rulesByTool, tool, () => new Map<string, Rule>());
    for (const rule of rules) {
      const same = entryOf(known, JSON.stringify([rule.kind, rule.match, rule.within]), () => rule);
      same.params = [...new Set([same.params ?? [], rule.params ?? []].flat())].sort();
    }
  }
}

function ruleFor(target: Target): Rule | undefined {
  const { cwd, param } = target;
  const rule = cwd === '' ? undefined : exactRuleFor(target);
  return rule && { ...rule, params: [param], ...(cwd && { within: cwd }) };
}
