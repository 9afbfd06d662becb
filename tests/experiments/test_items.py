from collections import Counter

import pytest
from support import datasets

from countercase.experiments.items import chosen_items
from countercase.experiments.settings import Settings


@pytest.fixture
def choose(tmp_path):
    def call(lines, task="verify", passed_over=None, **given):
        settings = Settings(task=task, data_fingerprint="", methods={}, seeds=(0,), **given)
        data = str(datasets.write(tmp_path / "data.jsonl", *lines))
        return list(chosen_items(data, settings, Counter() if passed_over is None else passed_over))

    return call


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, "right sorted zero least"),
        ({"per_problem": 1}, "right zero"),
        ({"candidates": "pseudo-correct"}, "zero"),
        ({"candidates": "accepted", "reference": True}, "sorted"),
        ({"task": "repair"}, "zero least"),
    ],
)
def test_which_programs_are_items(choose, given, expected):
    assert [item.candidates[0].id for item in choose([datasets.line()], **given)] == expected.split()


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"limit": 3}, "012"),
        ({"limit": 3, "spread": True}, "036"),
        ({"limit": 30, "spread": True}, "0123456789"),
        ({"per_split": 2}, "0156"),
    ],
)
def test_limits(choose, given, expected):
    lines = [datasets.line(str(number), split="easy" if number < 5 else "hard") for number in range(10)]
    assert "".join(item.id for item in choose(lines, "solve", **given)) == expected


def test_rows_of_no_use_are_counted(choose):
    passed_over = Counter()
    one_sided = datasets.line("b", programs=[datasets.program(str(n), datasets.RIGHT, True) for n in range(3)])
    [item] = choose([datasets.line(), one_sided], "select", passed_over)
    assert [candidate.id for candidate in item.candidates] == ["zero", "right", "sorted"]
    assert passed_over.total() == 1
