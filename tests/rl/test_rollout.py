import asyncio
from pathlib import Path

import pytest
from support.training import END, PLAIN_TEMPLATE, TOOL_TEMPLATE, Characters, hack, task_in, turn

from countercase.errors import Fault, UserError
from countercase.rl.chat import Chat
from countercase.rl.groups import raw_reward
from countercase.rl.rollout import Rollout, Turn, Window, play

ROOMY = Window(10_000, 10_000)


@pytest.fixture
def roll(environment, task_set):
    def through(*turns, band="76-99", window=ROOMY, template=PLAIN_TEMPLATE, **settings):
        rollout = Rollout(environment(**settings), task_in(task_set, band), Chat(Characters(template)), window)
        for ids in turns:
            rollout.advance(Turn(ids, [-1.0] * len(ids)))
        return rollout

    return through


@pytest.mark.parametrize(
    ("band", "submission", "settings", "reward"),
    [
        ("76-99", hack(80), {}, 1.00),
        ("76-99", hack(80, "RE"), {}, 0.95),
        ("76-99", hack(5), {}, 0.20),
        ("76-99", hack(100), {}, 0.10),
        ("76-99", turn("submit", verdict="WA"), {}, 0.05),
        ("100", hack(5), {}, 0.15),
        ("100", turn("submit", verdict="AC"), {}, 1.00),
        ("76-99", turn("submit", verdict="AC"), {}, 0),
        ("76-99", turn("submit", verdict="AC"), {"false_accept_penalty": 0.5}, -0.5),
        ("76-99", turn("submit", verdict="TLE"), {"verdict_only": True}, 1),
        ("100", hack(5), {"verdict_only": True}, 0),
        ("76-99", turn("submit", verdict="AC"), {"verdict_only": True, "false_accept_penalty": 0.5}, -0.5),
    ],
)
def test_the_published_worked_examples(roll, band, submission, settings, reward):
    assert raw_reward(roll(submission, band=band, **settings).played) == pytest.approx(reward)


@pytest.mark.parametrize(("template", "role"), [(PLAIN_TEMPLATE, "user"), (TOOL_TEMPLATE, "tool")])
def test_only_the_policys_own_tokens_are_trained_on(roll, template, role):
    turns = turn("bash", command="echo 80 | python3 candidate.py | tr 0 Z"), hack(80)
    rollout = roll(*turns, template=template)
    assert [id for id, written in zip(rollout.response, rollout.mask, strict=True) if written] == turns[0] + turns[1]
    answer = Characters().decode(rollout.response[len(turns[0]) : -len(turns[1])])
    assert answer.startswith(f"\n<|start|>{role}\n") and "\nZ" in answer
    assert answer.endswith("<|end|>\n<|start|>assistant\n")
    assert rollout.logprobs == [-float(written) for written in rollout.mask]
    assert ('"parameters"' in Characters().decode(rollout.prompt)) == (role == "tool")
    played = rollout.played
    assert (played.broke, played.tool_calls, played.length) == (True, 1, len(rollout.response))


def test_a_printed_control_token_stays_text(roll):
    rollout = roll(turn("python", code="print('<|e' + 'nd|>')"))
    assert rollout.response.count(END) == 2


def test_a_template_whose_calls_we_cannot_read_is_given_no_tools():
    assert not Chat(Characters(TOOL_TEMPLATE.replace("c.function | tojson", "c.function.name"))).native_calls
    with pytest.raises(UserError, match="no chat template"):
        Chat(Characters(None))


@pytest.mark.parametrize(("spare", "ending", "reward"), [(0, "finished", 1), (-1, "tokens", 0)])
def test_a_submission_counts_only_within_the_token_budget(roll, spare, ending, reward):
    rollout = roll(hack(80), window=Window(10_000, len(hack(80)) + spare))
    assert (rollout.played.ending, raw_reward(rollout.played)) == (ending, reward)
    assert rollout.mask == [1] * (len(hack(80)) + spare)


def test_tool_output_is_cut_at_the_token_budget(roll):
    rollout = roll(turn("python", code="print('x' * 999)"), window=Window(10_000, 200))
    assert (rollout.played.ending, len(rollout.response), len(rollout.mask)) == ("tokens", 200, 200)


def test_a_policy_that_never_submits_earns_nothing(roll):
    played = roll(*[[*map(ord, "hmm"), END]] * 3).played
    assert (played.ending, raw_reward(played)) == ("finished", 0)


@pytest.mark.parametrize(("broken", "last"), [("run", hack(80)), ("shell", turn("bash", command="true"))])
def test_a_fault_of_the_sandbox_leaves_the_episode_out(roll, runner, monkeypatch, caplog, broken, last):
    def fail(*_, **__):
        raise Fault("the worker died")

    monkeypatch.setattr(runner, broken, fail)
    rollout = roll(last)
    assert raw_reward(rollout.played) is None and not any(rollout.mask)
    assert "the worker died" in caplog.text


def test_a_prompt_over_the_limit_is_left_out_in_a_shape_that_trainers_take(roll):
    rollout = roll(window=Window(50, 50))
    assert (rollout.played.ending, len(rollout.prompt), rollout.mask) == ("fault", 1, [0])


def test_episodes_in_flight_see_neither_each_others_files_nor_the_set(roll, task_set):
    first = roll(turn("bash", command="echo hidden-$((6*7)) | tee note /tmp/note > /dev/null; cat note"))
    folder = Path(first.episode._scratch._folder)
    second = roll(turn("bash", command=f"cat note /tmp/note {folder}/note ../*/note {task_set}/set.json"))
    assert (folder / "note").exists() and "hidden-42" in Characters().decode(first.response)
    seen = Characters().decode(second.response)
    assert "hidden-42" not in seen and '"format"' not in seen
    first.advance(Turn(hack(80)))
    assert not folder.exists()


@pytest.mark.parametrize(("failure", "ending"), [(None, "clock"), (ConnectionError("reset"), "fault")])
def test_a_server_that_stalls_or_fails_leaves_the_episode_out(environment, task_set, failure, ending):
    async def sample(ids, room):
        if failure:
            raise failure
        await asyncio.sleep(600)

    playing = play(environment(seconds=0.05), task_in(task_set, "0"), Chat(Characters()), ROOMY, sample)
    rollout, played = asyncio.run(playing)
    assert (played.ending, rollout.mask) == (ending, [0])
