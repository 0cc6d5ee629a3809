"""The client of Zonegate, a sidecar that checks every tool call of an AI agent."""

from ._client import Session, Zonegate
from ._errors import Refusal, RequestError
from ._guard import guard
from ._session import AsyncSession
from ._types import Answer, Limits, Permit, Question, Reason

__all__ = [
    "Answer",
    "AsyncSession",
    "Limits",
    "Permit",
    "Question",
    "Reason",
    "Refusal",
    "RequestError",
    "Session",
    "Zonegate",
    "guard",
]
