import json

import pytest
from support.scripted import fenced
from support.training import adding, row

from countercase.errors import Fault, UserError
from countercase.judging.runner import Runner
from countercase.rl import compute_score, solver_reward

TRUTH = json.dumps({"inputs": ["1\n", ["20"]], "outputs": ["2\n", ["21"]]})


def score(reply, truth=TRUTH, **extra_info):
    return compute_score(data_source="apps", solution_str=reply, ground_truth=truth, extra_info=extra_info)


@pytest.mark.parametrize(
    ("reply", "paid"),
    [
        (fenced(adding(1)), 1),
        (adding(1), 1),
        (f"<think>{fenced(adding(2))}</think>{fenced(adding(1))}\nIt prints:\n{fenced('2', '')}", 1),
        (fenced('#include <cstdio>\nint main() { int x; scanf("%d", &x); printf("%d", x + 1); }', "cpp"), 1),
        (fenced(adding(1) + "# \ud800"), 1),
        (fenced(adding(1, 10)), 0),
        (fenced("import os; input(); os._exit(0)"), 0),
        (fenced("print(input("), 0),
        (fenced("input()\nwhile True: pass"), 0),
        (fenced("import time; input(); time.sleep(600)"), 0),
        ("I give up.", 0),
        ("", 0),
    ],
    ids=range(12),
)
def test_only_a_program_that_passes_every_test_is_paid(reply, paid):
    assert score(reply, time_limit=0.2, index=7, suffix=None) == paid


def test_function_calls_and_a_ground_truth_that_is_already_parsed():
    truth = {"fn_name": "add", "inputs": [[1, 2], [3, 4]], "outputs": [[3], [7]]}
    assert [score(fenced(f"def add(a, b):\n    return a {sign} b"), truth) for sign in "+*"] == [1, 0]


def test_a_counterexample_is_found_kept_and_held_against_later_replies(monkeypatch):
    hints = {"statement": row(1)["statement"], "reference": adding(1), "attack_seconds": 5}
    assert score(fenced(adding(1, 70))) == 1
    assert score(fenced(adding(1, 70)), **hints) == 0
    monkeypatch.setattr("countercase.rl.solvers._Exam._breaks", lambda *_: False)
    replies = [[{"role": "assistant", "content": fenced(source)}] for source in (adding(1, 60), adding(1))]
    assert solver_reward(replies, [TRUTH] * 2, [hints | {"attack_seconds": 1}] * 2, prompts=["", ""]) == [0, 1]


def test_a_reference_that_fails_the_tests_is_no_oracle():
    assert score(fenced(adding(1)), statement=row(1)["statement"], reference=adding(1, 10)) == 1


def test_our_fault_is_never_a_zero(monkeypatch):
    def fail(*_, **__):
        raise Fault("the worker died")

    monkeypatch.setattr(Runner, "run_many", fail)
    assert solver_reward([fenced(adding(1)), "no program"], [TRUTH] * 2) == [None, 0]
    with pytest.raises(Fault):
        score(fenced(adding(1)))


@pytest.mark.parametrize("truth", ["", "{}", "[1]", '{"inputs": ["1"], "outputs": []}'])
def test_a_row_without_usable_tests_is_neither_paid_nor_refused(truth):
    assert solver_reward([fenced(adding(1))] * 2, [truth, TRUTH]) == [None, 1]
    with pytest.raises(UserError, match="ground truth"):
        score(fenced(adding(1)), truth)
