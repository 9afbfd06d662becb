import json

import pytest

from countercase.judging.judge import Judge
from countercase.judging.results import Run
from countercase.problem.determinacy import Determinacy, stated_determinacy
from countercase.problem.load import load_problem
from countercase.problem.model import Comparison, Problem, Statement, Verdict
from countercase.problem.openings import stated_denial
from countercase.store import digest

FREE = Comparison(many_answers=True, determined_opening=1)
DENIABLE = Comparison(many_answers=True, denial="-1")
UNPLACED = Comparison(unplaced="it may be either")
ROUNDED = Comparison(doubtful_error=0.015)
MIXED = Comparison(1e-6, 1e-6, exact_integers=True)


def rule(comparison, answer, output):
    judge = Judge(Problem("problem", Statement(), comparison=comparison), runner=None)
    return judge.rule(b"", answer.encode(), Run(None, output.encode()))


@pytest.mark.parametrize(
    ("comparison", "answer", "output", "certain", "doubt"),
    [
        (Comparison(), "1 2", "2 1", True, False),
        (UNPLACED, "1 2", "2 1", False, True),
        (FREE, "YES 1 2", "YES 2 1", False, False),
        (FREE, "YES 1 2", "NO", True, False),
        (FREE, "YES 1 2", "", True, False),
        (DENIABLE, "2 1", "-1", True, False),
        (DENIABLE, "-1", "2 1", True, False),
        (DENIABLE, "-1", "-1 5", False, False),
        (DENIABLE, "2 1", "1 2", False, False),
        (ROUNDED, "0.13", "0.12", False, True),
        (ROUNDED, "0.13", "0.11", True, False),
        (ROUNDED, "0.13 4", "0.12 5", True, False),
        (MIXED, "7000000000 0.5", "7000000001 0.5", True, False),
        (MIXED, f"{2**60} 0.5", f"{2**60 + 1} 0.5", True, False),
    ],
)
def test_how_certain_a_difference_is(comparison, answer, output, certain, doubt):
    ruling = rule(comparison, answer, output)
    assert (ruling.verdict, ruling.certain, bool(ruling.doubt)) == (Verdict.WA, certain, doubt)


def test_the_difference_that_is_shown_is_the_certain_one():
    assert "token 2" in rule(ROUNDED, "0.13 4", "0.12 5").message


def test_the_real_beside_an_exact_integer_keeps_its_tolerance():
    assert rule(MIXED, "7 3000000000", "7 3000000000.5").verdict == Verdict.AC


def test_what_is_read_from_the_statement_changes_no_digest():
    assert digest(UNPLACED) == digest(ROUNDED) == digest(Comparison())


def test_a_folders_settings_settle_the_doubts(tmp_path):
    (tmp_path / "statement.md").write_text("Aim.\n\nInput\nOne angle.\n\nOutput\nPrint a point that is hit.\n")
    (tmp_path / "test").mkdir()
    (tmp_path / "test/1.in").write_text("1\n")
    (tmp_path / "test/1.out").write_text("0.5 1.5\n")
    read = load_problem(tmp_path).comparison
    assert read.unplaced
    assert read.doubtful_error
    (tmp_path / "problem.json").write_text(json.dumps({"manyAnswers": False, "tolerance": 0}))
    assert load_problem(tmp_path).comparison == Comparison()


@pytest.mark.parametrize(
    ("output", "word"),
    [
        ("Print any such order. If there is no such order, print -1.", "-1"),
        ('If a colouring exists, print it. Otherwise print "Impossible".', "impossible"),
        ("Print any pair of numbers between -1 and 1.", ""),
        ("Print any two parts, or -1 if it cannot be done.", "-1"),
        ("Print any pair. If there is no such pair, print -1 -1.", ""),
        ("Print any pair. If you cannot find one, you may also print -1.", ""),
    ],
)
def test_the_word_for_no_solution(output, word):
    assert stated_denial(Statement(output, {"output": output})) == word


def test_the_definition_of_a_residue_is_no_choice():
    output = (
        "Print the expected length modulo M. "
        r"In other words, print such a number r that 0 \le r < M and r \cdot b \equiv a \pmod M."
    )
    assert stated_determinacy(Statement(output, {"output": output}), [b"7\n"]) == Determinacy()
