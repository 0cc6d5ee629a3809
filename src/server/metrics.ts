import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Answer } from '../schema/check.js';
import { SECOND } from '../util/time.js';
import { VERSION } from '../util/version.js';

/** A user's rules make up their own codes, and each one would be a new series. */
const MOST_REASONS = 200;

/** What this process has answered, for Prometheus. No label holds text that an agent or an outsider chose. */
export class Metrics {
  readonly registry = new Registry();
  readonly #codes = new Set<string>();
  readonly #decisions = new Counter({
    name: 'zonegate_decisions_total',
    help: 'Checks, by outcome',
    labelNames: ['decision', 'enforced'],
    registers: [this.registry],
  });
  readonly #reasons = new Counter({
    name: 'zonegate_reasons_total',
    help: 'Refused checks, once for each of their reason codes',
    labelNames: ['decision', 'reason'],
    registers: [this.registry],
  });
  readonly #duration = new Histogram({
    name: 'zonegate_check_duration_seconds',
    help: 'From a parsed request to its committed decision',
    buckets: [0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5],
    registers: [this.registry],
  });
  readonly #failures = new Counter({
    name: 'zonegate_check_failures_total',
    help: 'Checks that ended in an error, and not in a decision',
    registers: [this.registry],
  });

  constructor(policies: { current: { revision: string; version: number } }) {
    for (const decision of ['allow', 'ask', 'deny']) this.#decisions.inc({ decision, enforced: 'true' }, 0);
    const registers = [this.registry];
    new Gauge({
      name: 'zonegate_policy_info',
      help: 'Always 1, labelled with the active policy',
      labelNames: ['revision', 'version'],
      registers,
      collect() {
        this.reset();
        const { revision, version } = policies.current;
        this.set({ revision, version }, 1);
      },
    });
    new Gauge({ name: 'zonegate_build_info', help: 'Always 1', labelNames: ['version'], registers }).set(
      { version: VERSION },
      1,
    );
  }

  /** Counts a check that has just begun, and passes its answer on. */
  watch(check: Promise<Answer>): Promise<Answer> {
    const started = performance.now();
    check.then(
      (answer) => this.#count(answer, started),
      () => this.#failures.inc(),
    );
    return check;
  }

  #count({ decision, enforced, reasons, observed }: Answer, started: number): void {
    this.#duration.observe((performance.now() - started) / SECOND);
    this.#decisions.inc({ decision, enforced: String(enforced) });
    if (reasons.length > 0) this.#countReasons(decision, reasons);
    if (observed) this.#countReasons('observed', observed);
  }

  #countReasons(decision: string, reasons: Answer['reasons']): void {
    for (const code of new Set(reasons.map((reason) => reason.code))) {
      if (this.#codes.size < MOST_REASONS) this.#codes.add(code);
      this.#reasons.inc({ decision, reason: this.#codes.has(code) ? code : 'other' });
    }
  }
}
