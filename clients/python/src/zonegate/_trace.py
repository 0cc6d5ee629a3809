import os
import re
import sys


def trace_header() -> dict[str, str]:
    """Ties a check to the caller's trace: OpenTelemetry's current span, or else that of the process."""
    # A host that traces has imported it already.
    trace = sys.modules.get("opentelemetry.trace")
    if trace and (span := trace.get_current_span().get_span_context()).is_valid:
        return {"traceparent": f"00-{span.trace_id:032x}-{span.span_id:016x}-{span.trace_flags:02x}"}
    inherited = os.environ.get("TRACEPARENT", "")
    return {"traceparent": inherited} if re.fullmatch(r"[0-9a-f-]+", inherited) else {}
