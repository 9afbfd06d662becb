from dataclasses import replace
from statistics import fmean

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from countercase.rl.groups import (
    Played,
    advantages,
    batch_rewards,
    group_rewards,
    length_bound,
    length_control_is_on,
)


def finished(*pairs):
    return [Played("finished", reward, length) for reward, length in pairs]


LOW = [(0.2, 900)] * 6
CLOCK, FAULT, CUT = Played("clock", 1.0, 5000), Played("fault", 1.0, 5000), Played("tokens", 1.0, 5000)
PAYMENTS = [-0.5, 0.0, 0.05, 0.1, 0.15, 0.2, 0.9, 0.95, 1.0, 1.05]
episodes = st.builds(
    Played,
    st.sampled_from(["finished"] * 4 + ["tokens", "clock", "fault"]),
    st.sampled_from(PAYMENTS),
    st.integers(1, 40),
)
groups = st.lists(episodes, min_size=1, max_size=12)


@pytest.mark.parametrize(
    ("group", "expected"),
    [
        pytest.param(finished((1, 100), (1, 200), (1, 300), (1, 400)), [1, 1, 1, 0.4], id="past the 75th percentile"),
        pytest.param(finished(*[(1, 100)] * 4), [1] * 4, id="at the bound"),
        pytest.param(finished((1, 100), (1, 200), *LOW), [1, 0.4, *[0.2] * 6], id="a quarter shares the top"),
        pytest.param(finished((1, 1), (1, 2), (0.2, 9), *LOW), [1, 1, *[0.2] * 7], id="under a quarter"),
        pytest.param(finished((1, 100), (1, 100), (0.95, 101)), [1, 1, 0.35], id="a break of another kind"),
        pytest.param(finished((1, 100), (0.95 - 0.05, 101)), [1, 0.3], id="0.9 as a sum of fractions"),
        pytest.param(finished((0.2, 100), (0.2, 900), (0.15, 900)), [0.2, 0.2, 0.15], id="no break in the group"),
        pytest.param(finished((1.05, 1), *[(1, 900)] * 4), [1.05, 1, 1, 1, 1], id="a lone overturn is the top"),
        pytest.param(finished((0.1 + 0.2 + 0.7, 1), (1, 9), *LOW), [1, 0.4, *[0.2] * 6], id="equal but for rounding"),
        pytest.param([CUT, *finished((1, 100))], [0, 1], id="the token budget pays 0"),
        pytest.param([CLOCK, FAULT, *finished((0.05, 9))], [None, None, 0.05], id="the clock and faults are left out"),
        pytest.param([CLOCK, FAULT], [None, None], id="nothing counts"),
    ],
)
def test_rewards_under_length_control(group, expected):
    assert group_rewards(group, length_control=True) == pytest.approx(expected)


@pytest.mark.parametrize(("step", "on"), [(0, 1), (19, 1), (20, 0), (69, 0), (70, 1), (89, 1), (90, 0)])
def test_the_penalty_is_on_for_20_steps_and_off_for_50(step, on):
    group = finished((1, 1), (1, 2))
    assert length_control_is_on(step) == on
    assert batch_rewards(group, "aa", step=step) == pytest.approx([1, 0.4 if on else 1])
    assert batch_rewards(group, "aa", step=step, length_control=False) == [1, 1]


def test_a_batch_is_ruled_group_by_group_in_any_order():
    batch = finished((1, 10), (1, 500), (1, 20), (1, 400))
    assert batch_rewards(batch, "abab", step=0) == pytest.approx([1, 0.4, 0.4, 1])


def test_an_episode_that_is_left_out_is_not_in_the_mean():
    assert advantages([1.0, None, 0.2], scale=False) == pytest.approx([0.4, 0, -0.4])
    assert advantages([1.0, 0.0, 0.2], scale=False) == pytest.approx([0.6, -0.4, -0.2])
    assert advantages([1.0, None]) == advantages([0.1, 0.1]) == [0, 0]


@given(groups, st.booleans())
def test_adding_left_out_episodes_changes_nothing_for_the_others(group, on):
    before, after = group_rewards(group, length_control=on), group_rewards([*group, CLOCK, FAULT], length_control=on)
    assert after == [*before, None, None]
    assert advantages(after) == [*advantages(before), 0, 0]


@given(groups)
def test_the_penalty_takes_its_whole_amount_and_only_from_high_rewards(group):
    free, controlled = (group_rewards(group, length_control=on) for on in (False, True))
    for raw, final in zip(free, controlled, strict=True):
        assert final == raw or (raw >= 0.9 and final == pytest.approx(raw - 0.6))


@given(st.lists(st.integers(1, 10**5), min_size=1, max_size=16))
def test_the_bound_is_the_usual_percentile(lengths):
    assert length_bound(finished(*((1, n) for n in lengths))) == pytest.approx(numpy.percentile(lengths, 75))


@given(groups)
def test_the_shortest_of_the_best_keeps_its_reward(group):
    group = [replace(played, ending="finished") for played in group]
    assert max(group_rewards(group, length_control=True)) == max(played.reward for played in group)


@given(groups, st.data())
def test_order_does_not_matter(group, data):
    order = data.draw(st.permutations(range(len(group))))
    rewards = group_rewards(group, length_control=True)
    assert group_rewards([group[i] for i in order], length_control=True) == [rewards[i] for i in order]


@given(groups)
def test_advantages_are_centred(group):
    assert fmean(advantages(group_rewards(group, length_control=True))) == pytest.approx(0, abs=1e-9)
