from dataclasses import replace

import pytest
from support.verifying import ALSO_RIGHT, BARE, FULL, RIGHT, SPEC, WRONG_ON_NEGATIVES, author

from countercase.agents.authors import equip
from countercase.agents.drafting import MAX_DRAFTS
from countercase.attack.arena import Arena
from countercase.attack.findings import examine
from countercase.inputs.spec import Spec
from countercase.judging.judge import Judge
from countercase.llm.parallel import concurrently
from countercase.problem.model import Comparison, Problem, Program, Statement, Test

LOOSE_SPEC = SPEC.replace("-9, 9", "-99, 99")
READ_SPEC = SPEC.replace("[]", '["The numbers differ."]')
DISTINCT_SPEC = SPEC.replace("-9, 9", "-9, 9, distinct=True")

SPLIT = Problem(
    "split",
    Statement("Print any two positive numbers whose sum is the given one."),
    (Test("1", b"5\n", b"1 4\n", sample=True),),
    comparison=Comparison(many_answers=True),
    spec_source='def spec(s):\n    s.int("n", 2, 30)\n',
)
ONE_FIRST, ONE_LAST = "print(1, int(input()) - 1)", "print(int(input()) - 1, 1)"
HALVES = Program("n = int(input())\nprint(n // 2, n - n // 2)", ".py")
SOUND_CHECKER = """\
def check(input, output, answer):
    parts = output.split()
    if len(parts) != 2 or not all(part.isdecimal() and int(part) > 0 for part in parts):
        return "not two positive numbers"
    return None if sum(map(int, parts)) == int(input) else "wrong sum"
"""
COMPARING_CHECKER = (
    "def check(input, output, answer):\n    return None if output.split() == answer.split() else 'differs'"
)
PICKY_CHECKER = SOUND_CHECKER.replace("len(parts) != 2", "len(parts) != 2 or '1' not in parts")
CRASHING_CHECKER = SOUND_CHECKER.replace("    return None if", "    parts.index('1')\n    return None if")


@pytest.fixture
def equipped(runner):
    return lambda problem, model, **tools: equip(Arena(Judge(problem, runner), **tools), model)


def strength(arena, input):
    return arena.legality([input])[0].strength


def test_written_tools_make_an_oracle_and_a_complete_spec(equipped):
    arena = equipped(BARE, author(specs=[SPEC] * 2, brute_forces=[RIGHT.source, ALSO_RIGHT.source]))
    assert arena.answers([b"1\n-4\n"]) == [b"-4\n"]
    assert [strength(arena, input) for input in (b"1\n-4\n", b"1\n10\n")] == ["proven", "refuted"]


def test_nothing_is_written_that_the_problem_has(runner):
    model, arena = author(), Arena(Judge(FULL, runner), references=[RIGHT])
    assert equip(arena, model) is arena
    assert not model.requests


def test_a_pool_pays_once(equipped):
    model = author(specs=[SPEC] * 2, brute_forces=[RIGHT.source, ALSO_RIGHT.source])
    arenas = concurrently(lambda _: equipped(BARE, model), range(8))
    assert all(arena.has_oracle for arena in arenas)
    assert len(model.requests) == 4


def test_a_failing_draft_goes_back_with_its_error_a_bounded_number_of_times(equipped):
    model = author(brute_forces=[["print(5)", RIGHT.source], "print(1 // 0)", "print(1 // 0)"])
    arena = equipped(FULL, model)
    assert [program.source for program in arena.brute_forces] == [RIGHT.source]
    assert len(model.requests) == 2 + 2 * MAX_DRAFTS
    assert any("WA on a sample" in prompt for prompt in model.prompts)
    assert any("ZeroDivisionError" in prompt for prompt in model.prompts)
    assert not any("-8 -6" in prompt for prompt in model.prompts)


def test_where_brute_forces_disagree_neither_is_an_oracle(equipped):
    arena = equipped(FULL, author(brute_forces=[WRONG_ON_NEGATIVES.source, RIGHT.source]))
    assert arena.answers([b"1\n-4\n", b"1\n4\n"]) == [None, b"4\n"]
    assert examine(arena, ALSO_RIGHT, b"1\n-4\n").status != "broken"


def test_a_copy_does_not_confirm_a_brute_force(equipped):
    copies = [WRONG_ON_NEGATIVES.source + f"# {number}" for number in range(3)]
    arena = equipped(FULL, author(brute_forces=copies))
    assert examine(arena, RIGHT, b"1\n-4\n").status == "suspect"


def test_one_spec_s_word_is_not_proof(equipped):
    arena = equipped(BARE, author(specs=[SPEC, "def spec(s):\n    s.int('n', 1, 5)"]), references=[RIGHT])
    assert examine(arena, WRONG_ON_NEGATIVES, b"1\n-4\n").status == "suspect"


def test_an_input_must_pass_both_specs(equipped):
    arena = equipped(BARE, author(specs=[LOOSE_SPEC, SPEC]), references=[RIGHT])
    assert strength(arena, b"1\n-50\n") == "refuted"


@pytest.mark.parametrize(
    ("written", "distinct", "repeated"),
    [
        (DISTINCT_SPEC, "proven", "refuted"),
        (SPEC, "weak", "weak"),
        (DISTINCT_SPEC.replace("-9, 9", "-99, 99"), "weak", "weak"),
        (DISTINCT_SPEC.replace("-9, 9", "-9, s.guess(9, 9)"), "weak", "refuted"),
    ],
    ids=["enforces what was skipped", "only empties SKIPPED", "loosens a bound", "keeps a guess"],
)
def test_the_reader_s_spec_is_completed_only_by_enforcing_more(equipped, written, distinct, repeated):
    arena = equipped(BARE, author(specs=[written] * 2), spec=Spec(READ_SPEC, None), references=[RIGHT])
    assert [strength(arena, input) for input in (b"2\n1 2\n", b"2\n1 1\n")] == [distinct, repeated]


def test_two_checkers_break_a_wrong_answer_and_spare_another_right_one(equipped):
    arena = equipped(SPLIT, author(checkers=[SOUND_CHECKER] * 2, brute_forces=[ONE_FIRST, ONE_LAST]))
    assert examine(arena, HALVES, b"9\n").status == "survived"
    outcome = examine(arena, Program("n = int(input())\nprint(2, n - 2)", ".py"), b"2\n")
    assert outcome.status == "broken"
    assert "model-written" in outcome.diagnosis + outcome.counterexample.wrong.reason


@pytest.mark.parametrize(
    "checkers",
    [
        [COMPARING_CHECKER] * 2,
        [PICKY_CHECKER, SOUND_CHECKER],
        [CRASHING_CHECKER] * 2,
        [PICKY_CHECKER, "def check(:"],
    ],
    ids=["only compares", "one is too strict", "crashes", "unconfirmed"],
)
@pytest.mark.parametrize("second", [ONE_LAST, "print(1, -1 + int(input()))"])
def test_a_bad_checker_never_breaks_a_right_program(equipped, checkers, second):
    arena = equipped(SPLIT, author(checkers=checkers, brute_forces=[ONE_FIRST, second, second]))
    assert examine(arena, HALVES, b"9\n").status != "broken"


def test_a_checker_must_refuse_spoiled_outputs(equipped):
    model = author(checkers=["def check(input, output, answer):\n    return None"] * 2)
    assert equipped(SPLIT, model).problem.checker is None
    assert "accepted a spoiled output" in model.prompts[-1]


def test_without_samples_nothing_can_be_checked_so_nothing_is_written(equipped):
    model = author()
    assert not equipped(replace(BARE, tests=()), model).has_oracle
    assert not model.requests
