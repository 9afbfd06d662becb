import json

import pytest
from support.scripted import fenced
from support.training import adding, row

from countercase.errors import Fault, UserError
from countercase.judging.runner import Runner
from countercase.rl import compute_score, solver_reward
from countercase.rl.solvers import Unscorable, is_scorable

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


def adding_in_cpp(amount):
    return f"#include <iostream>\nint main() {{ int x; std::cin >> x; std::cout << x + {amount}; }}\n"


@pytest.mark.parametrize(
    ("reply", "paid"),
    [
        (fenced(adding_in_cpp(1), ""), 1),
        (adding_in_cpp(1), 1),
        (f"{fenced(adding_in_cpp(1), 'cpp')}\n{fenced('print(20 + 1)')}", 1),
        (f"{fenced(adding_in_cpp(1), 'cpp')}\n{fenced(adding(2))}", 1),
        (f"{fenced(adding(2))}\nIn C++:\n{fenced(adding_in_cpp(1), 'cpp')}", 1),
        (f"{fenced(adding_in_cpp(2), 'cpp')}\nThe final program:\n{fenced(adding(1))}", 1),
        (f"{fenced(adding_in_cpp(2), 'cpp')}\nA brute force to compare with:\n{fenced(adding(1))}", 0),
        (f"{fenced(adding_in_cpp(1), 'cpp')}\nThat is too slow, so instead:\n{fenced(adding(2))}", 0),
        (f"{fenced(adding(1))}\nIn C++:\n{fenced(adding_in_cpp(2), 'cpp')}", 0),
        (fenced(adding_in_cpp(2), ""), 0),
    ],
    ids=range(10),
)
def test_the_solution_is_judged_whichever_language_it_is_in(reply, paid):
    assert score(reply) == paid


@pytest.mark.parametrize(
    ("outputs", "result", "hints", "paid"),
    [
        ([[1], [2]], "[n]", {}, 1),
        ([[1], [2]], "[n] if n == 1 else n", {}, 0),
        ([[1], [2]], "[n]", {"starter_code": "def f(n) -> int:"}, 0),
        ([[1], [2]], "[n]", {"reference": "def f(n): return n"}, 0),
        ([[[1]], [[2]]], "[n]", {"starter_code": "def f(n) -> List[int]:"}, 1),
        ([1, [2]], "n", {}, 1),
        ([1, [2]], "[n]", {}, 0),
        ([[[1]], [1, 2]], "list(range(1, n + 1))", {}, 1),
        ([[1], [1, 2]], "[1, 2] if n == 2 else 1", {}, 0),
        ([-1, [2]], "[n] if n == 2 else -1", {}, 1),
    ],
)
def test_expected_values_that_may_be_wrapped(outputs, result, hints, paid):
    truth = {"fn_name": "f", "inputs": [[1], [2]], "outputs": outputs}
    assert score(fenced(f"def f(n):\n    return {result}"), truth, **hints) == paid


def test_tests_with_windows_line_ends():
    truth = {"inputs": ["ab\r\n", ["abc\r"]], "outputs": ["2\r\n", "3"]}
    assert score(fenced("import sys\nprint(len(sys.stdin.buffer.readline()) - 1)"), truth) == 1


SPLITS = {"inputs": ["5", "9"], "outputs": ["1 4", "1 8"]}
SPLITTING = "Split n.\n\nInput\nAn integer n.\n\nOutput\nPrint any two positive integers that add up to n.\n"
SPLIT_CHECKER = """import sys
n, words = int(open(sys.argv[1]).read()), sys.stdin.read().split()
good = len(words) == 2 and all(word.isdigit() and int(word) for word in words) and sum(map(int, words)) == n
sys.exit(42 if good else 43)
"""


def test_a_rows_checker_decides_between_other_answers():
    replies = [fenced(f"print(int(input()) - 2, {rest})") for rest in (2, 3)]
    assert [score(reply, SPLITS, checker=SPLIT_CHECKER) for reply in replies] == [1, 0]


def test_without_a_checker_another_answer_is_unscorable():
    same, other = fenced("print(1, int(input()) - 1)"), fenced("print(2, int(input()) - 2)")
    crashes_later = fenced("assert input() == '5'\nprint(2, 3)")
    assert solver_reward([same, other, crashes_later], [SPLITS] * 3, [{"statement": SPLITTING}] * 3) == [1, None, 0]
    with pytest.raises(Unscorable, match="checker"):
        score(other, SPLITS, statement=SPLITTING)


def test_rows_can_be_filtered_before_training():
    assert not is_scorable(SPLITS, {"statement": SPLITTING})
    assert not is_scorable("{}")
    assert is_scorable(SPLITS, {"statement": SPLITTING, "checker": SPLIT_CHECKER})
    assert is_scorable(TRUTH)
