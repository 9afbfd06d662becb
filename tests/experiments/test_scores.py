import random

import pytest

from countercase.experiments.records import Record
from countercase.experiments.scores import score


def record(item, value, *, method="a", problem=None, split="", metric="pass@1", out_of=1):
    place = {"item": str(item), "row": "", "problem": str(item if problem is None else problem), "split": split}
    counts = {metric: (value, out_of)}
    return Record(summary="", counts=counts, result={}, method=method, seed=0, statement="", **place)


def test_the_interval_is_the_binomial_one_for_independent_items():
    [found], _ = score([record(item, item % 2) for item in range(400)], ["a"])
    assert (found.value, found.count, found.problems) == (0.5, 400, 400)
    assert (found.low, found.high) == pytest.approx((0.451, 0.549), abs=0.006)


def test_items_of_one_problem_are_resampled_together():
    [found], _ = score([record(item, item % 2, problem=item % 20) for item in range(400)], ["a"])
    assert (found.count, found.problems) == (400, 20)
    assert (found.low, found.high) == pytest.approx((0.3, 0.7), abs=0.051)


def test_none_of_a_few_still_has_doubt():
    [found], _ = score([record(item, 0) for item in range(10)], ["a"])
    assert (found.low, found.high) == pytest.approx((0, 0.3085), abs=1e-4)


def test_one_problem_has_no_interval_and_no_observation_has_no_score():
    [found], _ = score([record(1, 1), record(2, 0, metric="false_kills", out_of=0)], ["a", "b"])
    assert (found.metric, found.low, found.shown_interval) == ("pass@1", None, "no interval")
    assert score([], ["a", "b"]) == ([], [])


def test_a_ratio_is_of_sums():
    [found], _ = score([record(1, 1, out_of=1), record(2, 0, out_of=9)], ["a"])
    assert found.value == 0.1


def test_splits_are_scored_apart_and_together():
    scores, _ = score([record(item, item < 2, split="easy" if item < 2 else "hard") for item in range(8)], ["a"])
    assert {one.split: one.value for one in scores} == {"all": 0.25, "easy": 1, "hard": 0}


def test_pairing_shows_a_gain_that_the_separate_intervals_hide():
    coin = random.Random(1)
    base = [coin.random() < 0.5 for _ in range(200)]
    records = [record(item, won) for item, won in enumerate(base)]
    records += [record(item, won or item % 10 == 0, method="b") for item, won in enumerate(base)]
    (first, second), [gain] = score(records, ["a", "b"])
    assert first.high > second.low
    assert (gain.method, gain.baseline) == ("b", "a")
    assert 0 < gain.low < gain.value == pytest.approx(second.value - first.value)


def test_a_comparison_leaves_out_items_that_one_method_did_not_finish():
    records = [record(item, item < 5) for item in range(10)] + [record(item, 1, method="b") for item in range(5)]
    _, [difference] = score(records, ["a", "b"])
    assert (difference.value, difference.count, difference.shown) == (0, 5, "+0.0 points")
