from collections.abc import Iterator
from contextlib import contextmanager

from ._types import Answer, Reason

MOST_REASONS = 10


class RequestError(Exception):
    """The sidecar refused a request, or could not be asked. `code` is the API's, or `unreachable`."""

    def __init__(self, message: str, code: str = "unreachable") -> None:
        super().__init__(message)
        self.code = code


class Refusal(Exception):
    """The tool did not run. The message is written for the model, and each reason's `fix` for the person.

    `code` is `deny`, `ask`, `declined` by the user, or why no decision was made, such as `unreachable`.
    """

    def __init__(self, message: str, code: str = "deny", answer: Answer | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.answer = answer

    @property
    def reasons(self) -> list[Reason]:
        return self.answer["reasons"] if self.answer else []


def refused(tool: str, answer: Answer) -> Refusal:
    if answer["decision"] == "ask":
        advice = f'The user can allow this exact call with "zonegate approve {answer["id"]}"; then make it again.'
    else:
        advice = f'The user can see why with "zonegate explain {answer["id"]}".'
    return Refusal(f"Zonegate refused {tool}. {reasons_as_text(answer)} {advice}", answer["decision"], answer)


def declined(tool: str, answer: Answer | None = None) -> Refusal:
    return Refusal(f"The user declined this call of {tool}. Do not try another way.", "declined", answer)


@contextmanager
def failing_closed(tool: str) -> Iterator[None]:
    """Whatever keeps a call from being decided counts as a denial."""
    try:
        yield
    except Refusal:
        raise
    except Exception as cause:
        code = cause.code if isinstance(cause, RequestError) else "invalid_request"
        raise Refusal(f"{tool} was not run, because it could not be checked. {cause}", code) from cause


def reasons_as_text(answer: Answer) -> str:
    messages = list(dict.fromkeys(reason["message"] for reason in answer["reasons"]))
    if len(messages) > MOST_REASONS:
        messages[MOST_REASONS:] = [f"There are {len(messages) - MOST_REASONS} more reasons."]
    return " ".join(messages)
