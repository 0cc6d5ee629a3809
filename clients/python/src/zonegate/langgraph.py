"""Zonegate for LangGraph, and for LangChain's agents, which run on it."""

import json
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any, cast
from uuid import uuid4

from langchain.agents.middleware import AgentMiddleware, ModelRequest
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import BaseTool
from langgraph.errors import GraphBubbleUp
from langgraph.prebuilt import ToolNode, ToolRuntime
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.types import Command, interrupt

from ._client import Session
from ._defaults import with_defaults
from ._errors import Refusal, declined, failing_closed, reasons_as_text, refused
from ._held_call import HeldCall, answer_prompt, needs_consent, prompts_by_itself
from ._running import Outcome, run
from ._types import JsonObject, Permit
from ._waiting import finish

__all__ = ["ZonegateMiddleware", "guarded_tool_node"]

SessionSource = Session | Callable[[ToolRuntime[Any, Any]], Session]
Output = ToolMessage | Command[Any]


class ZonegateMiddleware(AgentMiddleware[Any, Any]):
    """Puts every tool of `create_agent` behind the gate. With a checkpointer, an `ask` interrupts the graph.

    List it last, so that no other middleware changes a call after its check. `session` may be a function of the
    tool's runtime, where one agent serves many conversations.
    """

    def __init__(self, session: SessionSource) -> None:
        super().__init__()
        self._source = session

    def wrap_model_call(self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Any]) -> Any:
        _reject_hosted(request.tools)
        return handler(request)

    async def awrap_model_call(self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Any]) -> Any:
        return await self.wrap_model_call(request, handler)

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Output]) -> Output:
        return cast(Output, finish(self._guard(request, handler, is_async=False)).unwrap())

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Output]]
    ) -> Output:
        return cast(Output, (await self._guard(request, handler, is_async=True)).unwrap())

    def _can_pause(self, request: ToolCallRequest) -> bool:
        return bool(request.runtime.config.get("configurable", {}).get("__pregel_checkpointer"))

    def _runs_alone(self, request: ToolCallRequest) -> bool:
        """`create_agent` makes each call a task of its own, and resumes only those that paused."""
        return True

    async def _guard(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any], *, is_async: bool
    ) -> Outcome:
        tool_call = request.tool_call
        tool = tool_call["name"]
        try:
            with failing_closed(tool):
                session = self._source if isinstance(self._source, Session) else self._source(request.runtime)
                session._connection.check_in("langgraph")
                call = tool_call["id"] or uuid4().hex
                model = request.tool.tool_call_schema if request.tool else None
                args, passed = with_defaults(
                    tool_call["args"], _properties_of(request.tool), model, (session, tool, call)
                )
            held = HeldCall(session.aio if is_async else session._sync, tool, args, call)
            permit = await self._permit(held, request)
        except Refusal as refusal:
            return Outcome(ToolMessage(str(refusal), name=tool, tool_call_id=tool_call["id"] or "", status="error"))
        checked = request.override(tool_call={**tool_call, "args": passed})
        return await run(held.session, permit, lambda: handler(checked), view=_view_of, pauses=(GraphBubbleUp,))

    async def _permit(self, held: HeldCall, request: ToolCallRequest) -> Permit:
        if prompts_by_itself(held.session) or not self._can_pause(request):
            return await held.session.authorize(held.tool, held.args, call=held.call)
        if self._runs_alone(request):
            return await _permit_by_interrupt(held, request.runtime.config["configurable"]["__pregel_scratchpad"])
        try:
            return await held.permit()
        except Refusal as refusal:
            if refusal.code != "ask":
                raise
            raise Refusal(f"{refusal} Or make it again as your only call, and the user is asked.", "ask") from None


def guarded_tool_node(
    session: SessionSource, tools: Sequence[BaseTool | Callable[..., Any]], **options: Any
) -> ToolNode:
    """A `ToolNode` behind the gate, for a graph of your own. `options` are those of `ToolNode`."""
    _reject_hosted(tools)
    gate = _NodeGate(session, options)
    return ToolNode(tools, wrap_tool_call=gate.wrap_tool_call, awrap_tool_call=gate.awrap_tool_call, **options)


class _NodeGate(ZonegateMiddleware):
    def __init__(self, session: SessionSource, options: dict[str, Any]) -> None:
        super().__init__(session)
        self._messages_key: str = options.get("messages_key", "messages")
        self._handles_errors = bool(options.get("handle_tool_errors"))

    def _can_pause(self, request: ToolCallRequest) -> bool:
        """A node with a handler of its own would take the pause for a tool's error."""
        return not self._handles_errors and super()._can_pause(request)

    def _runs_alone(self, request: ToolCallRequest) -> bool:
        """A node starts over when it resumes, so a pause would run the message's other calls twice."""
        state, key = request.state, self._messages_key
        if isinstance(state, list):
            messages = state
        else:
            messages = state.get(key, []) if isinstance(state, dict) else getattr(state, key, [])
        last = next((message for message in reversed(messages) if isinstance(message, AIMessage)), None)
        return last is not None and len(last.tool_calls) == 1


async def _permit_by_interrupt(held: HeldCall, scratchpad: Any) -> Permit:
    yes, no = {"approve": held.call}, {"reject": held.call}
    # Looked at before the check, since a no must hold even if the call has come to be allowed. LangGraph has no
    # public way to look without pausing. A reply that names another call is a sub-agent's, or the tool's own.
    reply = scratchpad.resume[0] if scratchpad.resume else scratchpad.get_null_resume(False)
    if reply in (yes, no):
        interrupt(None)  # Takes the reply, so that the tool's own `interrupt` does not get it.
    else:
        answer = await held.check()
        if not needs_consent(answer):
            return await held.permit(answer)
        request = {"type": "tool_approval", "tool_call_id": held.call, "name": held.tool, "args": held.args}
        reply = interrupt({**request, "description": reasons_as_text(answer)})
        if reply not in (yes, no):
            raise refused(held.tool, answer)
    if reply == yes:
        return await held.permit(approved=True)
    with failing_closed(held.tool):
        await answer_prompt(held.session, held.call, approved=False)
    raise declined(held.tool)


def _properties_of(tool: BaseTool | None) -> JsonObject:
    """`args` raises for a JSON schema with no properties, as an MCP tool that takes no arguments may have."""
    if tool is None:
        return {}
    return tool.args_schema.get("properties", {}) if isinstance(tool.args_schema, dict) else tool.args


def _reject_hosted(tools: Iterable[object]) -> None:
    for tool in tools:
        if isinstance(tool, dict):
            name = tool.get("name") or tool.get("type") or ", ".join(tool)
            raise TypeError(f"Zonegate cannot guard {name}, which the model's provider runs")


def _view_of(output: object) -> object:
    if isinstance(output, ToolMessage):
        return _parsed_or_same(output.content) if isinstance(output.content, str) else output.content
    return output.update if isinstance(output, Command) else output


def _parsed_or_same(text: str) -> object:
    """LangChain turns a result into JSON text, and a declaration's selectors need its fields."""
    try:
        return json.loads(text, object_pairs_hook=_whole_object) if text.lstrip().startswith(("{", "[")) else text
    except (ValueError, RecursionError):
        return text


def _whole_object(pairs: list[tuple[str, Any]]) -> JsonObject:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError("A repeated key would hide text that the model reads")
    return members
