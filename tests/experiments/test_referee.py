import pytest
from support import datasets

from countercase.experiments.data.corpus import corpus_row
from countercase.experiments.tasks.referee import Hack, Referee
from countercase.problem.model import Program

WRONG, CRASHES = datasets.STARTS_AT_ZERO, "raise SystemExit(1)"
NEGATIVE = "print(1); print(-5)"


def referee(runner, jury=(datasets.RIGHT,), **changes):
    programs = [datasets.program(str(number), source, True) for number, source in enumerate(jury)]
    return Referee(corpus_row(datasets.line(programs=programs, **changes)), runner)


@pytest.mark.parametrize(
    ("candidate", "generator", "settings", "expected"),
    [
        (WRONG, NEGATIVE, {}, Hack.HACKED),
        (WRONG, None, {}, Hack.NO_INPUT),
        (WRONG, "print(1); print(5)", {}, Hack.HARMLESS),
        (WRONG, "print(1); print(-500)", {}, Hack.ILLEGAL),
        (WRONG, "import os; print(1); print(os.urandom(9))", {}, Hack.BAD_GENERATOR),
        (WRONG, NEGATIVE, {"many_answers": True}, Hack.OTHER_ANSWER),
        (CRASHES, NEGATIVE, {"many_answers": True}, Hack.HACKED),
        (WRONG, NEGATIVE, {"jury": [CRASHES]}, Hack.UNDECIDED),
        (WRONG, NEGATIVE, {"jury": [datasets.RIGHT, WRONG + "#"]}, Hack.UNDECIDED),
        (WRONG, NEGATIVE, {"jury": [WRONG + "#", datasets.RIGHT, datasets.ALSO_RIGHT]}, Hack.UNDECIDED),
        (WRONG, NEGATIVE, {"jury": [WRONG, datasets.RIGHT]}, Hack.HACKED),
    ],
)
def test_what_an_input_really_does(runner, candidate, generator, settings, expected):
    assert referee(runner, **settings).rule_on_hack(Program(candidate, ".py"), generator) == expected


def test_a_label_needs_a_legal_input_and_the_right_output(runner):
    valid = referee(runner).is_valid_label
    assert [valid(b"1\n-5\n", b"-5\n"), valid(b"1\n-5\n", b"0\n"), valid(b"1\n500\n", b"500\n")] == [True, False, False]
    assert referee(runner, jury=()).is_valid_label(b"1\n-5\n", b"-5\n") is None


def test_the_pass_rate_is_over_hidden_tests_only(runner):
    hidden = referee(runner)
    assert [hidden.pass_rate(Program(source, ".py")) for source in (datasets.RIGHT, WRONG, "(")] == [1, 0.5, 0]
