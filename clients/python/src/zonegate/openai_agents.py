"""Zonegate for the OpenAI Agents SDK."""

import copy
import functools
import inspect
import json
import time
from collections.abc import Callable, Iterable
from typing import Any
from uuid import uuid4

from agents import FunctionTool, RunContextWrapper, RunState, Tool, ToolApprovalItem
from agents.tool import invoke_function_tool
from agents.tool_context import ToolContext

from ._client import Session
from ._defaults import with_defaults
from ._errors import Refusal, failing_closed
from ._held_call import HeldCall, answer_prompt, needs_consent, prompts_by_itself
from ._running import run
from ._types import Answer, JsonObject

__all__ = ["guard_tools", "reject"]

SessionSource = Session | Callable[[RunContextWrapper[Any]], Session]

FRESH_SECONDS = 2
# A denied call skips the tool's own prompt, so a second check must not let it through.
DENIAL_SECONDS = 3600

_guarded_names: set[str] = set()


def guard_tools(session: SessionSource, tools: Iterable[Tool]) -> list[Tool]:
    """The same function tools, behind the gate. An `ask` interrupts the run, and a refusal is the tool's output.

    `session` may be a function of the run's context, where one agent serves many conversations.
    """
    guarded: dict[str, Tool] = {}
    for tool in tools:
        if not isinstance(tool, FunctionTool):
            raise TypeError(f"Zonegate guards only function tools, and {tool.name} is a {type(tool).__name__}")
        gate = _Gate(session, tool)
        if gate.name in guarded:
            raise ValueError(f"Two tools are named {gate.name}, so a grant for one would cover the other")
        guarded[gate.name] = gate.guarded_tool()
        _guarded_names.update((gate.name, tool.name))
    _keep_approvals_per_call()
    return list(guarded.values())


async def reject(session: Session, state: RunState[Any, Any], item: ToolApprovalItem) -> None:
    """`state.reject(item)`, which also puts the no on record. The SDK tells no tool of it."""
    state.reject(item)
    if item.call_id:
        await answer_prompt(session.aio, item.call_id, approved=False)


@functools.cache
def _keep_approvals_per_call() -> None:
    """Makes `always_approve` a plain yes for guarded tools. The SDK would not keep for which call it was given."""
    approve_tool = RunContextWrapper.approve_tool

    def approve_one(
        self: RunContextWrapper[Any], approval_item: ToolApprovalItem, always_approve: bool = False
    ) -> None:
        approve_tool(self, approval_item, always_approve and approval_item.name not in _guarded_names)

    RunContextWrapper.approve_tool = approve_one  # type: ignore[method-assign]


def _is_approved(context: RunContextWrapper[Any], tool: str, call: str) -> bool:
    """A standing yes, as a stored run may hold, would cover a call that was never made too. It answers nothing."""
    return context.is_tool_approved(tool, call) is True and context.is_tool_approved(tool, uuid4().hex) is not True


def _model_of(tool: FunctionTool) -> Any:
    """The model that `function_tool` parses arguments with. Only it knows a default factory, and the SDK hides it."""
    invoke = getattr(tool.on_invoke_tool, "_invoke_tool_impl", tool.on_invoke_tool)
    variables = inspect.getclosurevars(invoke).nonlocals if inspect.isfunction(invoke) else {}
    return getattr(variables.get("schema"), "params_pydantic_model", None)


class _Paused(Exception):
    """An agent that pauses gives `None`. A result would end the call, and going on would then spend a second use."""


class _Gate:
    """The SDK first asks whether a call needs approval, and runs it later."""

    def __init__(self, source: SessionSource, tool: FunctionTool) -> None:
        self._source = source
        self._tool = tool
        self._model = _model_of(tool)
        # `namespace.name`, in the releases that have namespaces.
        self.name: str = getattr(tool, "qualified_name", tool.name)
        # The first step's answers, so that a call which runs at once is checked once.
        self._fresh: dict[str, tuple[float, Answer]] = {}

    def guarded_tool(self) -> FunctionTool:
        guarded = copy.copy(self._tool)
        guarded.needs_approval = self._needs_approval
        guarded.on_invoke_tool = self._invoke
        # Only the tool is timed. A slow report must not tell the model that a call which ran has failed.
        guarded.timeout_seconds = None
        return guarded

    async def _needs_approval(self, context: RunContextWrapper[Any], args: dict[str, Any], call: str) -> bool:
        own_rule = self._tool.needs_approval
        verdict = own_rule(context, args, call) if callable(own_rule) else own_rule
        by_own_rule = bool(await verdict if inspect.isawaitable(verdict) else verdict)
        try:
            held, _ = self._hold(context, args, call)
            # A standing yes opens no prompt, or it would answer questions that nobody saw.
            if prompts_by_itself(held.session) or context.is_tool_approved(self.name, call) is not None:
                return by_own_rule
            answer = await held.check()
        except Refusal:
            return by_own_rule
        if needs_consent(answer) or (answer["allow"] and by_own_rule):
            return True
        self._keep_fresh(held, answer)
        return False

    async def _invoke(self, context: ToolContext[Any], arguments: str) -> Any:
        try:
            with failing_closed(self.name):
                self._verify_namespace(context)
                given = json.loads(arguments or "{}")
                held, passed = self._hold(context, given, context.tool_call_id)
                if passed != given:
                    arguments = json.dumps(passed)
                held.session._connection.check_in("openai-agents")
            if prompts_by_itself(held.session):
                permit = await held.session.authorize(self.name, held.args, call=held.call)
            else:
                approved = _is_approved(context, self.name, held.call)
                permit = await held.permit(self._take_fresh(held), approved=approved)
        except Refusal as refusal:
            return str(refusal)
        try:
            outcome = await run(held.session, permit, lambda: self._run_tool(context, arguments), pauses=(_Paused,))
        except _Paused:
            return None
        return outcome.unwrap()

    async def _run_tool(self, context: ToolContext[Any], arguments: str) -> Any:
        output = await invoke_function_tool(function_tool=self._tool, context=context, arguments=arguments)
        if output is None and getattr(self._tool, "_is_agent_tool", False):
            raise _Paused
        return output

    def _hold(self, context: RunContextWrapper[Any], args: object, call: str) -> tuple[HeldCall, JsonObject]:
        """The call as it is checked, and the arguments that the tool must get."""
        with failing_closed(self.name):
            if not isinstance(args, dict):
                raise TypeError("Its arguments must be a JSON object.")
            session = self._source if isinstance(self._source, Session) else self._source(context)
            properties = self._tool.params_json_schema.get("properties", {})
            checked, passed = with_defaults(args, properties, self._model, (session, self.name, call))
            return HeldCall(session.aio, self.name, checked, call), passed

    def _verify_namespace(self, context: ToolContext[Any]) -> None:
        # A deferred tool that has no namespace is called under its own name.
        namespace = getattr(context.tool_call, "namespace", None)
        if namespace and namespace != self._tool.name and self.name != f"{namespace}.{self._tool.name}":
            raise ValueError(f"It was put into the namespace {namespace} after guard_tools, which must come last.")

    def _keep_fresh(self, held: HeldCall, answer: Answer) -> None:
        for key, (until, _) in list(self._fresh.items()):
            if until < time.monotonic():
                self._fresh.pop(key, None)
        self._fresh[_key_of(held)] = (time.monotonic() + (FRESH_SECONDS if answer["allow"] else DENIAL_SECONDS), answer)

    def _take_fresh(self, held: HeldCall) -> Answer | None:
        until, answer = self._fresh.pop(_key_of(held), (0, None))
        return answer if time.monotonic() < until else None


def _key_of(held: HeldCall) -> str:
    return json.dumps([held.session._settings.name, held.call, held.args])
