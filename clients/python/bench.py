"""The time that the client adds to one allowed call. Run it from a clone, with both extras: python bench.py"""

import asyncio
import inspect
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

sys.path.insert(0, str(Path(__file__).parent / "src"))
sys.path.insert(0, str(Path(__file__).parent / "tests"))

from agents import Agent, Runner, function_tool
from langchain.agents import create_agent
from scripted import LangChainModel, OpenAIModel, call
from sidecar import Sidecar

from zonegate import Zonegate, guard
from zonegate.langgraph import ZonegateMiddleware
from zonegate.openai_agents import guard_tools

PROSE = "The quarterly report is ready, and the figures are better than we had planned for. " * 12
ROWS = [{"from": f"person{number}@acme.example", "body": PROSE[:960]} for number in range(1000)]
# Each result, and the number of pairs of calls that are timed.
RESULTS = {"one line": ("Nothing new", 300), "1 MB": (ROWS, 20)}
WARM_UP = 5


def sync_calls(session, lookup):
    return lookup, guard(session)(lookup)


def async_calls(session, lookup):
    async def coroutine():
        return lookup()

    return coroutine, guard(session, name="lookup")(coroutine)


def langgraph_calls(session, lookup):
    def runner(middleware):
        model = LangChainModel(turns=[])
        agent = create_agent(model, [lookup], middleware=middleware)

        def run():
            model.turns.append([call("lookup")])
            agent.invoke({"messages": [("user", "Go")]})

        return run

    return runner([]), runner([ZonegateMiddleware(session)])


def openai_calls(session, lookup):
    def runner(tools):
        return lambda: Runner.run(Agent(name="Bench", model=OpenAIModel([call("lookup")]), tools=tools), "Go")

    return runner([function_tool(lookup)]), runner(guard_tools(session, [function_tool(lookup)]))


async def seconds_of(run):
    start = perf_counter()
    if inspect.isawaitable(pending := run()):
        await pending
    return perf_counter() - start


async def added_milliseconds(calls, session, result, pairs):
    runs = 0

    def lookup():
        """Looks it up."""
        nonlocal runs
        runs += 1
        return result

    bare, guarded = calls(session, lookup)
    times = [(await seconds_of(bare), await seconds_of(guarded)) for _ in range(WARM_UP + pairs)]
    assert runs == 2 * len(times), "a call was refused"
    without, with_guard = map(median, zip(*times[WARM_UP:], strict=True))
    return 1000 * (with_guard - without)


async def main():
    with (
        tempfile.TemporaryDirectory() as home,
        Sidecar(home) as sidecar,
        Zonegate(sidecar.url, sidecar.token) as client,
    ):
        sidecar.cli("grant", "--tool", "lookup")
        # The sidecar's own code is still being compiled during its first calls.
        await added_milliseconds(sync_calls, client.session("warm-up"), "Nothing new", 1000)
        for size, (result, pairs) in RESULTS.items():
            for calls in (sync_calls, async_calls, langgraph_calls, openai_calls):
                added = await added_milliseconds(calls, client.session(f"{calls.__name__} {size}"), result, pairs)
                print(f"{calls.__name__:16} {size:9} {added:6.1f} ms")


asyncio.run(main())
