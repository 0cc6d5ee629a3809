from dataclasses import dataclass

from ._arguments import private_copy
from ._errors import failing_closed, refused
from ._session import AsyncSession
from ._types import Answer, JsonObject, Permit


@dataclass(frozen=True)
class HeldCall:
    """A call for which a framework may pause, ask the user, and resume, perhaps in another process.

    The sidecar keeps which prompts are open, so a yes counts only once, and only for the very call that was shown.
    """

    session: AsyncSession
    tool: str
    args: JsonObject
    call: str

    async def check(self) -> Answer:
        """Decides the call. If it needs the user's consent, its prompt is then open."""
        with failing_closed(self.tool):
            answer = await self.session.check(self.tool, self.args, call=self.call)
            if needs_consent(answer):
                await self.session._post("/v1/asks", {"decision": answer["id"]})
            return answer

    async def permit(self, answer: Answer | None = None, *, approved: bool = False) -> Permit:
        """Raises `Refusal` unless the call may run. `approved` is the framework's word that the user said yes."""
        with failing_closed(self.tool):
            args = private_copy(self.args)
            answer = answer or await self.session.check(self.tool, args, call=self.call)
            if answer["allow"] or (
                approved
                and needs_consent(answer)
                and await answer_prompt(self.session, self.call, approved=True, recheck=answer["id"])
            ):
                return Permit(self.call, args)
            raise refused(self.tool, answer)


async def answer_prompt(session: AsyncSession, call: str, *, approved: bool, recheck: str | None = None) -> bool:
    """Gives false if no prompt was open, or if `recheck` is a decision on another call than the one shown."""
    body = {"session": session._settings.name, "call": call, "approved": approved, "recheck": recheck}
    return bool((await session._post("/v1/asks/answers", body))["answered"] > 0)


def needs_consent(answer: Answer) -> bool:
    return not answer["allow"] and answer["decision"] == "ask"


def prompts_by_itself(session: AsyncSession) -> bool:
    return session._settings.ask is not None or session._settings.wait > 0
