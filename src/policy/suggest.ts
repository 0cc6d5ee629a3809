import type { Decision } from '../audit/decision.js';
import { exactRuleFor } from '../grants/approvals.js';
import type { Rule, Terms } from '../grants/claims.js';
import { limits } from '../limits.js';
import { entryOf } from '../maps.js';
import { isVouched } from '../provenance/evidence.js';

type Target = Decision['targets'][number];

/** Why the draft does not cover a call. */
export type Gap = 'untrusted' | 'unconfirmed' | 'inexact' | 'refused';

const UNGRANTABLE = ['protected', 'role', 'invalid_value'];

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

  #cover({ tool, targets, reasons }: Decision): Gap | undefined {
    if (reasons.some(({ code, rule }) => !rule && UNGRANTABLE.includes(code))) return 'refused';
    if (tool.includes('*')) return 'inexact';
    const needy = targets.filter(needsRule);
    // Where untrusted content steered a call, only what the user named in it says what the user wants.
    const isSteered = needy.some(isSeenOnlyInD2);
    const wanted = needy.filter((target) => isFromUser(target) || (!isSteered && this.#mayChoose(target)));
    const rules = wanted.flatMap((target) => ruleFor(target) ?? []);
    if (rules.length > 0 || needy.length === 0) this.#allow(tool, rules);
    if (isSteered) return 'untrusted';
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

  /** Commands and the names of local files are the agent's to choose. */
  #mayChoose({ kind, effect }: Target): boolean {
    return this.unconfirmed || kind === 'command' || kind === 'undeclared' || (kind === 'path' && effect !== 'send');
  }
}

function needsRule({ kind, origins }: Target): boolean {
  return !((kind === 'link' || kind === 'undeclared') && isVouched(origins));
}

function isFromUser({ origins }: Target): boolean {
  return isVouched(origins) || origins.includes('earlier');
}

function isSeenOnlyInD2(target: Target): boolean {
  return target.kind !== 'command' && !isFromUser(target) && !target.origins.includes('agent');
}

function ruleFor(target: Target): Rule | undefined {
  const { cwd, param } = target;
  const rule = cwd === '' ? undefined : exactRuleFor(target);
  return rule && { ...rule, params: [param], ...(cwd && { within: cwd }) };
}
