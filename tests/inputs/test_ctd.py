"""A Checktestdata validator gives the format where the statement does not."""

import pytest

import countercase
from countercase.inputs.ctd import spec_from_ctd
from countercase.inputs.spec import Spec
from countercase.judging.judge import Judge
from countercase.judging.tools import tool_from
from countercase.problem.model import Problem, Program, Statement

SCRIPTS = [
    "INT(1, 10^5, n) NEWLINE REP(n, SPACE) INT(-n, n / 2) END NEWLINE",
    "INT(2, 9, n) NEWLINE REPI(i, n) INT(0, i, a[i]) SPACE INT(1, 9, b) NEWLINE ASSERT(a[i] != b && !(b == 7)) END",
    'REGEX("add|drop", kind) IF(kind == "add") SPACE FLOATP(0, 1, 2, 2) ELSE SPACE STRING("all") END NEWLINE',
    'SET(most = 3) INT(1, most) STRING(":") INT(1, most) NEWLINE EOF  # A score.',
]


def problem_with_validator(script):
    return Problem("problem", Statement(), validators=(tool_from(Program(script, ".ctd"), "validator"),))


@pytest.mark.parametrize("script", SCRIPTS)
def test_the_validator_accepts_what_its_spec_draws(runner, script):
    inputs = Spec(spec_from_ctd(script.encode()), None).sample(9)
    assert len(set(inputs)) > 4
    assert Judge(problem_with_validator(script), runner).validate(inputs) == [None] * 9


@pytest.mark.parametrize("script", ["WHILE(!ISEOF) INT(1, 9) NEWLINE END", "IF(ISEOF) END", "REP(3) INT(1,", "$"])
def test_what_has_no_counterpart_gives_no_spec(script):
    assert spec_from_ctd(script.encode()) is None


def test_a_problem_with_only_a_validator_can_be_hacked(runner):
    crashing = Program("input(); assert len(input().split()) < 3", ".py")
    result = countercase.hack(problem_with_validator(SCRIPTS[0]), crashing, runner=runner)
    assert (result.status, result.spec_origin, result.input) == ("broken", "validator", b"3\n0 0 0\n")
