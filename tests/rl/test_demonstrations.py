import json
import shutil
from itertools import groupby

import pytest
from support.training import PLAIN_TEMPLATE, TOOL_TEMPLATE, Characters

from countercase.errors import UserError
from countercase.rl.chat import Chat
from countercase.rl.demonstrations import demonstrate
from countercase.rl.rollout import Rollout, Turn, Window
from countercase.rl.tasks import TaskSet
from countercase.rl.train import train


@pytest.fixture(scope="module")
def demonstrated(task_set, tmp_path_factory, runner):
    copy = shutil.copytree(task_set, tmp_path_factory.mktemp("demonstrated") / "set")
    tasks = TaskSet(copy)
    by_band = {row["band"]: row["task"] for row in tasks.rows("train")}
    tasks.save_rows("train", {by_band[band]: band for band in ("76-99", "100")})
    return demonstrate(copy, budget=60, runner=runner)  # An attack ends when it has tried all 99 inputs.


@pytest.mark.parametrize("template", [PLAIN_TEMPLATE, TOOL_TEMPLATE])
def test_a_policy_that_copies_a_demonstration_sees_the_same_tokens_and_earns_the_full_reward(
    demonstrated, environment, template
):
    assert (demonstrated.hacks, demonstrated.acceptances) == (1, 1)
    chat = Chat(Characters(template))
    for line in map(json.loads, demonstrated.out.read_text().splitlines()):
        ids, mask = chat.demonstration(line["messages"], [tool["function"] for tool in line["tools"]])
        rollout = Rollout(environment(), line["task"], chat, Window(10_000, 10_000))
        for written, tokens in groupby(zip(mask, ids, strict=True), key=lambda pair: pair[0]):
            if written:
                rollout.advance(Turn([id for _, id in tokens]))
        assert rollout.ids == ids
        assert (rollout.played.reward, rollout.played.tool_calls) == (1, 1)


def test_a_warm_start_refuses_demonstrations_of_other_tools(demonstrated, tmp_path):
    with pytest.raises(UserError, match="--tools engine"):
        train(demonstrated.out.parent, tmp_path, model="any", tools="engine", warm_steps=1, groups=1)


def test_the_command(task_set, tmp_path, cli):
    shutil.copytree(task_set, tmp_path / "set")
    done = cli("demonstrate", "set", "--count", 1, "--budget", 1, "--tools", "engine", "--json", cwd=tmp_path)
    result = json.loads(done.stdout)
    assert result["hacks"] + result["acceptances"] == 1
