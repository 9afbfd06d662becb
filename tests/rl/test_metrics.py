import pytest

from countercase.errors import Fault
from countercase.rl.groups import Played
from countercase.rl.metrics import Monitor, collapse, summarise


def test_figures_are_over_the_episodes_that_count():
    batch = [
        Played("finished", 1.0, 10, 4, wrong=True, broke=True, verdict_right=True),
        Played("tokens", 0.0, 50, 2, wrong=True),
        Played("finished", 1.0, 30, 0, verdict_right=True),
        Played("fault", 0.0, 999, 99, wrong=True),
    ]
    assert summarise(batch) == pytest.approx(
        {"raw_reward": 2 / 3, "hack_rate": 0.5, "verdict_accuracy": 2 / 3, "tool_calls": 2, "length": 30}
        | {"out_of_tokens": 0.25, "out_of_time": 0, "faults": 0.25}
    )
    assert "hack_rate" not in summarise(batch[2:])


@pytest.mark.parametrize(
    ("calls", "rewards", "warns"),
    [
        ((4.9, 0.9), (0.6, 0.85), True),
        ((4.9, 4.0), (0.6, 0.85), False),
        ((4.9, 0.9), (0.6, 0.3), False),
        ((0.2, 0.0), (0.6, 0.85), False),
        ((1.0, 5.0, 2.0), (0.1, 0.5, 0.8), True),
    ],
)
def test_collapse_is_fewer_tool_calls_with_more_reward(calls, rewards, warns):
    history = [{"tool_calls": n, "raw_reward": r} for n, r in zip(calls, rewards, strict=True) for _ in range(10)]
    assert (collapse(history) is not None) == warns


def test_the_warning_fires_once_and_remembers_steps_before_a_resume(caplog):
    monitor = Monitor([{"tool_calls": 4.9, "raw_reward": 0.5}] * 10)
    for _ in range(30):
        monitor.record([Played("finished", 0.85)])
    assert [record.message[:35] for record in caplog.records] == ["tool calls fell from 4.9 to 0.0 an "]


def test_a_run_in_which_everything_fails_stops():
    monitor = Monitor()
    for ending in ("fault", "fault", "finished", "fault", "fault"):
        monitor.record([Played(ending)])
    with pytest.raises(Fault, match="every episode"):
        monitor.record([Played("fault")])
