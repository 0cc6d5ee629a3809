"""Models that make the tool calls of a script, one list of them a turn, and then say "done"."""

import json
from itertools import count
from uuid import uuid4

from agents import Model, ModelResponse, Usage, set_tracing_disabled
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage, ResponseOutputText

set_tracing_disabled(True)

_prefix, _numbers = uuid4().hex[:8], count()


def call(tool, /, **args):
    return {"name": tool, "args": args, "id": f"call-{_prefix}-{next(_numbers)}"}


class LangChainModel(BaseChatModel):
    turns: list
    _llm_type = "scripted"

    def bind_tools(self, tools, **_):
        return self

    def _generate(self, messages, *_, **__):
        message = AIMessage("", tool_calls=self.turns.pop(0)) if self.turns else AIMessage("done")
        return ChatResult(generations=[ChatGeneration(message=message)])


class OpenAIModel(Model):
    def __init__(self, *turns):
        self.turns = list(turns)
        self.outputs = []

    async def get_response(self, system_instructions, input, *_, **__):
        self.outputs = [item["output"] for item in input if item.get("type") == "function_call_output"]
        output = [_function_call(each) for each in self.turns.pop(0)] if self.turns else [_done()]
        return ModelResponse(output=output, usage=Usage(), response_id=None)

    def stream_response(self, *_, **__):
        raise NotImplementedError("The script is not streamed")


def _function_call(scripted):
    args = scripted["args"]
    return ResponseFunctionToolCall(
        type="function_call",
        name=scripted["name"],
        namespace=scripted.get("namespace"),
        call_id=scripted["id"],
        arguments=args if isinstance(args, str) else json.dumps(args),
    )


def _done():
    text = ResponseOutputText(type="output_text", text="done", annotations=[])
    return ResponseOutputMessage(id="done", type="message", role="assistant", status="completed", content=[text])
