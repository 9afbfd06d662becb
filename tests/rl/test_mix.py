from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from countercase.rl.mix import PERCENT, Band, band_of, choose, quotas


def offer(problems):
    return {f"p{i}": {f"p{i}/{j}/{band}": band for j, band in enumerate(bands)} for i, bands in enumerate(problems)}


@pytest.mark.parametrize(
    ("score", "accepted", "band"),
    [
        (100, True, "100"),
        (100, False, "76-99"),
        (75.5, False, "76-99"),
        (75, False, "1-75"),
        (0.1, False, "1-75"),
        (0, False, "0"),
    ],
)
def test_bands(score, accepted, band):
    assert band_of(score, accepted=accepted) == band


def test_the_published_set():
    tasks, bands = choose(offer([list(PERCENT) * 3] * 6145), size=20_000, cap=5, seed=0)
    assert [band.found for band in bands] == [3000, 8000, 7200, 1800]
    assert len(set(tasks)) == 20_000
    assert len({task.split("/")[0] for task in tasks}) == 6145


def test_a_short_band_is_reported_and_not_padded_with_others():
    _, bands = choose(offer([["100", "76-99", "1-75"]] * 100), size=100, cap=5, seed=0)
    assert bands == [Band("100", 15, 15), Band("76-99", 40, 40), Band("1-75", 36, 36), Band("0", 9, 0)]


@settings(max_examples=400)
@given(
    st.lists(st.lists(st.sampled_from(list(PERCENT)), max_size=5), max_size=8),
    st.integers(1, 16),
    st.integers(1, 3),
    st.integers(0, 9),
)
def test_the_choice_keeps_every_limit_and_is_as_large_as_they_allow(problems, size, cap, seed):
    tasks, bands = choose(offer(problems), size=size, cap=cap, seed=seed)
    wanted = quotas(size)
    assert sum(wanted.values()) == size
    assert len(set(tasks)) == len(tasks)
    assert max(Counter(task.split("/")[0] for task in tasks).values(), default=0) <= cap
    assert Counter(task.split("/")[2] for task in tasks) == Counter({band.name: band.found for band in bands})
    assert all(band.found <= band.wanted for band in bands)
    cuts = (
        sum(wanted[band] for band in full) + sum(min(cap, sum(b not in full for b in its)) for its in problems)
        for count in range(5)
        for full in combinations(PERCENT, count)
    )
    assert len(tasks) == min(cuts)
    assert choose(offer(problems), size=size, cap=cap, seed=seed)[0] == tasks
