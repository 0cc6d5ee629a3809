"""Runs every Python example of the docs, as a program of its own against a new sidecar."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from sidecar import ROOT, Sidecar

TESTS = Path(__file__).parent
CALLS = '[scripted.call("send_email", to="ann@acme.example"), scripted.call("send_email", to="bob@other.example")]'
# What the manual leaves to its reader, each before the example that first holds the words.
LEFT_OUT = {
    "ZonegateMiddleware": f"import scripted\nmodel = scripted.LangChainModel(turns=[{CALLS}])",
    "guard_tools": f"model = scripted.OpenAIModel({CALLS})",
}


def examples_of(page):
    return re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)


@pytest.fixture(scope="module")
def output_of(tmp_path_factory):
    with Sidecar(tmp_path_factory.mktemp("reader")) as sidecar:
        sidecar.cli("grant", "--tool", "send_email", "--email", "*@acme.example", "--for", "8h")
        paths = os.pathsep.join([str(TESTS), str(TESTS.parent / "src")])
        env = {**os.environ, "ZONEGATE_URL": sidecar.url, "ZONEGATE_TOKEN": sidecar.token, "PYTHONPATH": paths}
        yield lambda code: subprocess.check_output([sys.executable, "-c", code], env=env, text=True, input="y\n" * 3)


def test_no_other_page_has_an_example():
    assert [page.name for page in (ROOT / "docs").rglob("*.md") if examples_of(page)] == ["python.md"]


def test_the_readme(output_of):
    (example,) = examples_of("README.md")
    assert output_of(example) == "Sent to ann@acme.example\n"


def test_the_manual(output_of):
    parts = [
        "\n".join([*(code for words, code in LEFT_OUT.items() if words in example), example])
        for example in examples_of("docs/python.md")
    ]
    first, awaited, asked, own_loop, langgraph, openai = output_of('\nprint("---")\n'.join(parts)).split("---\n")
    assert re.fullmatch(r"Sent to ann@acme.example\nZonegate refused send_email.*untrusted content.*\n", first)
    assert awaited == "Sent to ann@acme.example\n"
    assert asked.endswith("[y/N] {'to': 'bob@other.example'}\n")
    assert own_loop == "Sent to ann@acme.example\n"
    for output in (langgraph, openai):
        assert output.count("[y/N]") == 1
        assert re.findall(r"Sending to (\S+)", output) == ["ann@acme.example", "bob@other.example"]
