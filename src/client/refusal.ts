import type { Answer } from '../schema/check.js';
import type { Reason } from '../schema/decision.js';
import { RequestError } from './transport.js';

/** The tool did not run. `message` is written for the model, and each reason's `fix` for the person. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  private constructor(
    /** `deny`, `ask`, `declined` by the user, or why no decision was made, such as `unreachable`. */
    readonly code: string,
    message: string,
    readonly answer?: Answer,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }

  get reasons(): Reason[] {
    return this.answer?.reasons ?? [];
  }

  static of(tool: string, answer: Answer): Refusal {
    const next =
      answer.decision === 'ask'
        ? `The user can allow this exact call with "zonegate approve ${answer.id}"; then make it again.`
        : `The user can see why with "zonegate explain ${answer.id}".`;
    return new Refusal(answer.decision, `Zonegate refused ${tool}. ${reasonsAsText(answer)} ${next}`, answer);
  }

  static declined(tool: string, answer?: Answer): Refusal {
    return new Refusal('declined', `The user declined this call of ${tool}. Do not try another way.`, answer);
  }

  /** No decision could be had, which counts as a denial. */
  static unchecked(tool: string, cause: unknown): Refusal {
    if (cause instanceof Refusal) return cause;
    const code = cause instanceof RequestError ? cause.code : 'invalid_request';
    const why = cause instanceof Error ? cause.message : String(cause);
    return new Refusal(code, `${tool} was not run, because it could not be checked. ${why}`, undefined, { cause });
  }
}

const MOST_REASONS = 10;

/** The reasons of an answer, as sentences. */
export function reasonsAsText({ reasons }: Answer): string {
  const messages = [...new Set(reasons.map(({ message }) => message))];
  const more = messages.length > MOST_REASONS ? [`There are ${messages.length - MOST_REASONS} more reasons.`] : [];
  return [...messages.slice(0, MOST_REASONS), ...more].join(' ');
}

/** For a host's prompt. */
export const WHAT_A_YES_DOES = 'A yes also covers this tool and these destinations for the rest of the session.';
