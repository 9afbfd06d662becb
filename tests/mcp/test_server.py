import asyncio
import json
import os
import sys

import pytest
from mcp import Client, StdioServerParameters
from support.verifying import RIGHT, SPEC, WRONG_ON_NEGATIVES, printing, write_problem

from countercase.mcp.server import build_server


@pytest.fixture
def root(tmp_path):
    folder = tmp_path / "my contést"
    write_problem(folder, RIGHT, WRONG_ON_NEGATIVES)
    return folder


@pytest.fixture
def call(root, runner):
    server = build_server(root, runner)

    async def session(tool, arguments):
        async with Client(server) as client:
            return await client.call_tool(tool, arguments)

    def called(name, /, **arguments):
        result = asyncio.run(session(name, arguments))
        return result.content[0].text if result.is_error else json.loads(result.content[0].text)

    return called


def test_the_command_serves_the_sdk_s_client(root):
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "countercase", "mcp", str(root)], env=dict(os.environ)
    )

    async def session():
        async with Client(command) as client:
            arguments = {"problem": "problem", "candidate": "negatives.py", "ref": "right.py", "spec": SPEC}
            return (await client.list_tools()).tools, await client.call_tool("hack", arguments)

    tools, hacked = asyncio.run(session())
    assert [tool.name for tool in tools] == [
        "hack",
        "judge",
        "gen",
        "spec",
        "check_spec",
        "start_episode",
        "episode_call",
    ]
    result = json.loads(hacked.content[0].text)
    assert (result["status"], result["input"]) == ("broken", "1\n-1\n")


def test_judge_gen_and_spec(call):
    assert call("judge", problem="problem", programs=["right.py"])["programs"][0]["verdict"] == "AC"
    assert len(set(call("gen", problem="problem", count=4, spec=SPEC)["inputs"])) == 4
    assert "def spec(s)" in call("spec", problem="problem")["source"]
    assert "count" in call("gen", problem="problem", count=10**6)


def test_check_spec_says_what_is_wrong(call):
    assert call("check_spec", problem="problem", spec=SPEC)["passed"]
    assert "refuses a sample" in call("check_spec", problem="problem", spec=SPEC.replace("-9", "0"))["error"]


def test_an_episode_is_played_and_judged(call, root):
    (root / "problem/spec.py").write_text(SPEC)
    started = call("start_episode", problem="problem", candidate="negatives.py", ref="right.py")
    assert RIGHT.source not in started["task"]

    def play(tool, **arguments):
        return call("episode_call", episode=started["episode"], tool=tool, arguments=arguments)

    assert play("bash", command="printf '1\\n-1\\n' | python3 candidate.py") == {"output": "0"}
    ended = play("submit", verdict="WA", generator=printing("1\n-1"))
    assert (ended["stop"], ended["facts"]["overturned"], ended["reward"]) == ("submitted", True, 1.05)
    assert "no open episode" in play("submit", verdict="AC")


@pytest.mark.parametrize("path", ["../secret.py", "../missing.py", "{outside}/secret.py", "link.py", "a\0.py"])
def test_a_program_outside_the_folder_is_not_read(call, root, path):
    (root.parent / "secret.py").write_text("print('secret')")
    (root / "link.py").symlink_to(root.parent / "secret.py")
    assert "is outside" in call("judge", problem="problem", programs=[path.format(outside=root.parent)])


@pytest.mark.parametrize("name", ["test/1.in", "test/1.out", "statement.txt", "spec.py"])
def test_a_problem_cannot_link_out_of_the_folder(call, root, name):
    (root.parent / "secret").write_text("secret")
    (root / "problem" / name).unlink(missing_ok=True)
    (root / "problem" / name).symlink_to(root.parent / "secret")
    assert "is outside" in call("start_episode", problem="problem", candidate="right.py")
