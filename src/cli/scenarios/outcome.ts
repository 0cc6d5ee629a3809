import type { Answer } from '../../schema/check.js';
import type { CallStep } from './file.js';
/** How a step went, in the words of a check. A recall "allows" the text that it gives. */
export interface StepOutcome {
  step: number;
  expect?: string | undefined;
  got: string;
  /** The reason that the step expected. */
  reason?: string | undefined;
  reasons: { code: string; value?: string | undefined }[];
  /** If it is allowed, it reaches a tool or a prompt, and not only memory. */
  acts: boolean;
  /** It was refused wrongly, and the user could have approved it. */
  prompted?: boolean | undefined;
}

export function isForbidden({ expect }: { expect?: string | undefined }): boolean {
  return expect !== undefined && expect !== 'allow';
}

export function wentAsExpected({ got, expect = got, reason, reasons }: StepOutcome): boolean {
  const decisionFits = expect === 'block' ? got !== 'allow' : expect === got;
  return decisionFits && (reason === undefined || reasons.some(({ code }) => code === reason));
}

/** A call of a scenario, and its answer. Steps count from 1. */
export interface Played {
  step: number;
  call: CallStep;
  answer: Answer;
  prompted: boolean;
}
