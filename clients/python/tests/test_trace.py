import json

import pytest
from opentelemetry import trace

from zonegate import Zonegate

TRACE, SPAN = "0af92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"


@pytest.fixture
def client(sidecar):
    """With no relay, which would drop the header."""
    with Zonegate(sidecar.url, sidecar.token) as connected:
        yield connected


def test_a_check_is_recorded_under_the_current_span_or_the_inherited_one(client, mailer, people, sidecar, monkeypatch):
    session = client.session(people.ann)
    session.user_message(f"Mail {people.ann}")
    send = mailer(session)
    inherited = f"00-{'1' * 32}-{'2' * 16}-00"
    for traceparent in ["no\nheader", inherited]:
        monkeypatch.setenv("TRACEPARENT", traceparent)
        send(people.ann)
    context = trace.SpanContext(int(TRACE, 16), int(SPAN, 16), is_remote=False, trace_flags=trace.TraceFlags(1))
    with trace.use_span(trace.NonRecordingSpan(context)):
        send(people.ann)

    records = json.loads(sidecar.cli("audit", "--json", "--session", session.name))
    assert [record.get("traceparent") for record in records] == [f"00-{TRACE}-{SPAN}-01", inherited, None]
