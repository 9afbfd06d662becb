from itertools import permutations, product
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from countercase.agents.contest_score import contest_score, expected_score

points = st.tuples(*[st.sampled_from([0, 5, 12.5, 30])] * 3)


def test_each_subtask_counts_its_best_submission():
    assert contest_score([(10, 0, 5), (0, 20, 7)]) == 37
    assert contest_score([]) == 0


@given(st.lists(st.lists(points, max_size=4), max_size=3), st.integers(0, 9))
def test_the_expected_score_is_the_mean_over_every_order(tiers, cap):
    orders = ([program for tier in order for program in tier] for order in product(*map(permutations, tiers)))
    assert expected_score(tiers, cap) == pytest.approx(fmean(contest_score(order[:cap]) for order in orders))


def test_a_large_pool_does_not_overflow():
    assert expected_score([[(100,)] + [(0,)] * 3999], 2000) == pytest.approx(50)
