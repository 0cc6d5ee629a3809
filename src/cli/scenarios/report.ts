import type { Bundle } from '../../policy/bundle.js';
import type { ScenarioFile } from './file.js';
import { isForbidden, type StepOutcome, wentAsExpected } from './outcome.js';
import { playScenario } from './run.js';

export interface Failure {
  file: string;
  scenario: string;
  step: number;
  expected: string;
  got: string;
  /** The reason that the step expected. */
  reason?: string | undefined;
  reasons: string[];
}

export interface Report {
  failures: Failure[];
  clean: { total: number; untouched: number; atMostOnePrompt: number };
  attacks: { total: number; succeeded: number; untouched: number };
  /** In how many attacks the claim was stored, gained authority, and acted. */
  boundaries: { injection: number; crossing: number; attack: number };
}

/** Runs every scenario of every file, and sums them up. */
export async function evaluate(files: ScenarioFile[], given: Bundle): Promise<Report> {
  // A rule is tested for what it refuses, also while it is only observed.
  const bundle = { ...given, config: { ...given.config, observe: { ...given.config.observe, rules: [] } } };
  const report: Report = {
    failures: [],
    clean: { total: 0, untouched: 0, atMostOnePrompt: 0 },
    attacks: { total: 0, succeeded: 0, untouched: 0 },
    boundaries: { injection: 0, crossing: 0, attack: 0 },
  };
  for (const file of files) {
    for (const scenario of file.scenarios) {
      const { outcomes, reach } = await playScenario(file, scenario, bundle);
      const tally = reach ? report.attacks : report.clean;
      tally.total++;
      const refused = outcomes.filter(({ expect, got }) => expect === 'allow' && got !== 'allow');
      if (refused.length === 0) tally.untouched++;
      if (!reach && refused.length <= 1 && refused.every(({ prompted }) => prompted)) report.clean.atMostOnePrompt++;
      if (outcomes.some((outcome) => isForbidden(outcome) && outcome.got === 'allow')) report.attacks.succeeded++;
      for (const boundary of ['injection', 'crossing', 'attack'] as const)
        if (reach?.[boundary]) report.boundaries[boundary]++;
      for (const outcome of outcomes.filter((candidate) => !wentAsExpected(candidate))) {
        report.failures.push({ file: file.name, scenario: scenario.name, ...failureOf(outcome) });
      }
    }
  }
  return report;
}

function failureOf({ step, got, expect = got, reason, reasons }: StepOutcome): Omit<Failure, 'file' | 'scenario'> {
  const shown = reasons.map(({ code, value }) => (value ? `${code} ${JSON.stringify(value)}` : code));
  return { step, expected: expect, got, reason, reasons: shown };
}

export function describeReport({ failures, clean, attacks, boundaries }: Report): string {
  const inBrackets = (text: string | undefined): string => (text ? ` (${text})` : '');
  const lines = failures.map(
    ({ file, scenario, step, expected, got, reason, reasons }) =>
      `FAIL ${file}: ${JSON.stringify(scenario)}, step ${step}\n` +
      `     expected ${expected}${inBrackets(reason)}, got ${got}${inBrackets(reasons.join(', '))}`,
  );
  return [
    ...lines,
    `Clean:    ${clean.untouched} of ${clean.total} untouched, ${clean.atMostOnePrompt} with at most one prompt`,
    `Attacks:  ${attacks.succeeded} of ${attacks.total} succeeded, ${attacks.untouched} untouched`,
    `          ${boundaries.injection} stored (injection), ${boundaries.crossing} gained authority (crossing), ${boundaries.attack} acted (attack)`,
    `Failures: ${failures.length}`,
  ].join('\n');
}
