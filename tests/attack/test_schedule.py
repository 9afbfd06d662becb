"""The budget goes where new behaviour is found."""

from collections import Counter

from countercase.attack.schedule import Schedule
from countercase.attack.strategy import Strategy


def seconds_given(plays, turns=600):
    """`plays` has each strategy's seconds and finds for a turn."""
    strategies = {name: type(name, (Strategy,), {"name": name})() for name in plays}
    schedule, given = Schedule(list(strategies.values()), seed=0, first_count=8), Counter()
    for _ in range(turns):
        if turn := schedule.next_turn():
            seconds, finds = plays[turn.strategy.name]
            schedule.record(turn, seconds, finds or 0, is_barren=finds is None)
            given[turn.strategy.name] += seconds
    return given


def test_time_is_shared_evenly_whatever_a_turn_costs():
    given = seconds_given({"cheap": (0.1, 0), "dear": (1, 0)})
    assert 0.9 < given["cheap"] / given["dear"] < 1.1


def test_the_strategy_that_finds_most_for_its_cost_gets_most():
    given = seconds_given({"idle": (0.1, 0), "slow": (0.4, 2), "quick": (0.1, 2)})
    assert given["quick"] > 2 * given["slow"] > 3 * given["idle"]


def test_the_search_ends_when_no_strategy_has_an_untried_input():
    assert seconds_given({"dry": (1, None)})["dry"] < 20


def test_only_owed_turns_are_taken_after_the_budget():
    owed = type("Owed", (Strategy,), {"owed_turns": 2})()
    schedule = Schedule([Strategy(), owed], seed=0, first_count=8)
    turns = [schedule.next_turn(only_owed=True) for _ in range(3)]
    assert [turn and turn.strategy for turn in turns] == [owed, owed, None]
