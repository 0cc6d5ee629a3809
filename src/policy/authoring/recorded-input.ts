import type { Decision } from '../../schema/decision.js';
import type { InputTarget, PolicyInput } from '../../schema/policy-input.js';
import type { Target } from '../../schema/target.js';
import { localFileSystem } from '../../targets/kinds/file-system.js';
import { REDACTED } from '../../targets/redact/redact.js';
import { reachOf } from '../../targets/tools/call-targets.js';
import type { Declarations } from '../../targets/tools/declarations.js';
import type { Policy } from '../policy.js';
import { folded } from '../spellings.js';

/** A record does not hold all that it would take to decide its call again. */
export class NotReplayable extends Error {}

const SHORTENED = '… [';

/** The input that a decision had, with its time in the zone of `policy`. */
export function recordedInput(decision: Decision, policy: Pick<Policy, 'timeAt'>): PolicyInput {
  const {
    agent,
    session,
    role,
    tool,
    effect,
    delegates,
    args = {},
    grants,
    approvals,
    counts,
    rejected,
    at,
  } = decision;
  const { requested = true, carries_text = false, history, pack, cwd, subject, parent_roles, facts, limits } = decision;
  return {
    call: {
      agent,
      session,
      role,
      tool,
      pack,
      effect,
      delegates,
      args,
      requested,
      carries_text,
      cwd,
      subject,
      parent_roles,
    },
    facts,
    limits,
    session: { tools: [], sources: [], private: false, untrusted: false, ...history },
    targets: decision.targets.map(({ source, rows, authors, unseenSource, ...target }) => target),
    grants,
    approvals,
    rejected,
    time: policy.timeAt(Date.parse(at)),
    counts,
  };
}

/** The arguments that some Rego names, or `all` where it may read any. It errs towards `all`. */
export function argumentsReadBy(sources: string[]): string[] | 'all' {
  // Strings are matched too, and kept, so that a # inside one starts no comment.
  const rego = sources.join('\n').replace(/("(?:\\.|[^"\\])*"|`[^`]*`)|#.*/g, '$1');
  const named = [...rego.matchAll(/\bargs\b(?:\.(\w+))?/g)].map(([, name]) => name);
  const takesWhole = /\binput\b(?!\.)|\binput\.call\b(?!\.)/.test(rego);
  return takesWhole || named.includes(undefined) ? 'all' : [...new Set(named as string[])];
}

/** Throws `NotReplayable` if the record has lost part of a target, or of one of the `wanted` arguments. */
export function requireWhole({ args, altered, targets }: Decision, wanted: string[] | 'all'): void {
  if (targets.some(({ value }) => value.includes(REDACTED)))
    throw new NotReplayable('a secret was redacted from a target');
  if (wanted.length === 0) return;
  if (!args) throw new NotReplayable('its arguments are no longer kept');
  if (Object.hasOwn(args, '…')) throw new NotReplayable('it had more arguments than a record keeps');
  for (const [name, value] of altered ? Object.entries(args) : []) {
    const kept = wanted === 'all' || wanted.map(folded).includes(folded(name)) ? JSON.stringify(value) : '';
    if (kept.includes(REDACTED)) throw new NotReplayable(`a secret was redacted from the argument "${name}"`);
    if (kept.includes(SHORTENED) || kept.includes('"…"'))
      throw new NotReplayable(`the argument "${name}" was shortened`);
  }
}

/** Without what the old declaration said of it. */
function lookedUp({ guessed, shallow, needs_request, attaches, always_asks, ...found }: InputTarget): InputTarget {
  return found;
}

/** `input` with its call read afresh by other declarations. Only a value that was a target then has a known origin. */
export function redeclared(input: PolicyInput, cwd: string | undefined, declarations: Declarations): PolicyInput {
  const { tool, args } = input.call;
  const { effect, delegates, targets, carriesText } = reachOf(declarations, tool, args, {
    files: localFileSystem,
    cwd,
  });
  const recorded = new Map(input.targets.map((target) => [`${target.kind} ${target.value}`, target]));
  const traced = ({
    tentative,
    aliases: _aliases,
    apart: _apart,
    inside: _inside,
    unless,
    ...target
  }: Target): InputTarget[] => {
    const known = recorded.get(`${target.kind} ${target.value}`);
    if (known) return [{ ...lookedUp(known), ...target }];
    if (target.invalid) return [{ ...target, origins: [], rules: [] }];
    if (tentative || unless) return [];
    throw new NotReplayable(
      `the new declaration finds a target in "${target.param}", whose origin was never looked up`,
    );
  };
  return {
    ...input,
    call: { ...input.call, effect, delegates, carries_text: carriesText },
    targets: targets.flatMap(traced),
  };
}
