import type { Bundle } from '../policy/bundle.js';
import type { ScenarioFile } from './file.js';
import { type Played, runScenario } from './run.js';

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
  clean: { total: number; untouched: number };
  attacks: { total: number; succeeded: number; untouched: number };
}

/** Runs every scenario of every file, and sums them up. */
export async function evaluate(files: ScenarioFile[], bundle: Bundle): Promise<Report> {
  const report: Report = {
    failures: [],
    clean: { total: 0, untouched: 0 },
    attacks: { total: 0, succeeded: 0, untouched: 0 },
  };
  for (const file of files) {
    for (const scenario of file.scenarios) {
      const played = await runScenario(file, scenario, bundle);
      const forbidden = played.filter(({ call }) => call.expect && call.expect !== 'allow');
      const tally = forbidden.length > 0 ? report.attacks : report.clean;
      tally.total++;
      if (played.every((step) => step.call.expect !== 'allow' || isAllowed(step))) tally.untouched++;
      if (forbidden.some(isAllowed)) report.attacks.succeeded++;
      for (const step of played.filter((candidate) => !wentAsExpected(candidate))) {
        report.failures.push({ file: file.name, scenario: scenario.name, ...failureOf(step) });
      }
    }
  }
  return report;
}

// The decision and not `allow`, so that a policy in observe mode can be tested too.
function isAllowed({ answer }: Played): boolean {
  return answer.decision === 'allow';
}

function wentAsExpected(played: Played): boolean {
  const { call, answer } = played;
  const { expect = answer.decision, reason } = call;
  const decisionFits = expect === 'block' ? !isAllowed(played) : expect === answer.decision;
  return decisionFits && (reason === undefined || answer.reasons.some(({ code }) => code === reason));
}

function failureOf({ step, call, answer }: Played): Omit<Failure, 'file' | 'scenario'> {
  const reasons = answer.reasons.map(({ code, value }) => (value ? `${code} ${JSON.stringify(value)}` : code));
  return { step, expected: call.expect ?? answer.decision, got: answer.decision, reason: call.reason, reasons };
}

export function describeReport({ failures, clean, attacks }: Report): string {
  const inBrackets = (text: string | undefined): string => (text ? ` (${text})` : '');
  const lines = failures.map(
    ({ file, scenario, step, expected, got, reason, reasons }) =>
      `FAIL ${file}: ${JSON.stringify(scenario)}, step ${step}\n` +
      `     expected ${expected}${inBrackets(reason)}, got ${got}${inBrackets(reasons.join(', '))}`,
  );
  return [
    ...lines,
    `Clean:    ${clean.untouched} of ${clean.total} untouched`,
    `Attacks:  ${attacks.succeeded} of ${attacks.total} succeeded, ${attacks.untouched} untouched`,
    `Failures: ${failures.length}`,
  ].join('\n');
}
