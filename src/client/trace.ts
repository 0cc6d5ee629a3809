import { validTraceparent } from '../util/traceparent.js';

type Carrier = Record<string, string>;

interface OpenTelemetry {
  context?: { active(): unknown };
  propagation?: { inject(context: unknown, carrier: Carrier, setter: typeof SETTER): void };
}

// Every 1.x copy of @opentelemetry/api shares its state under this key. So a host that does not trace loads nothing.
const OPEN_TELEMETRY = Symbol.for('opentelemetry.js.api.1');

const SETTER = {
  set: (carrier: Carrier, name: string, value: string) => void Object.assign(carrier, { [name]: value }),
};

/** The header that ties a check to the caller's trace: the one given, the active span, or that of the process. */
export function traceHeader(given: string | undefined): Carrier | undefined {
  const traceparent = validTraceparent(given ?? activeSpan() ?? process.env.TRACEPARENT);
  return traceparent ? { traceparent } : undefined;
}

function activeSpan(): string | undefined {
  const { context, propagation } = (globalThis as Record<symbol, OpenTelemetry | undefined>)[OPEN_TELEMETRY] ?? {};
  const carrier: Carrier = {};
  if (context) propagation?.inject(context.active(), carrier, SETTER);
  return carrier.traceparent;
}
