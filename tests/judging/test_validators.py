import pytest
from support.judges import judge_for, python

from countercase.errors import Fault, UserError
from countercase.judging.tools import tool_from
from countercase.problem.model import Program, Tool

SAMPLE = (b"5\r\n", b"5\n")
CHECK = "import os, sys\nn = int(input())\nassert 1 <= n <= 10\n"
CTD = Program("INT(1, 10, n) NEWLINE\n", ".ctd", "input.ctd")


def validate(runner, validators, *inputs):
    return judge_for(runner, SAMPLE, validators=tuple(validators)).validate(inputs)


@pytest.mark.parametrize(
    "validator",
    [
        *(Tool(python(CHECK + "exit(42)"), "icpc"), Tool(python(CHECK), "testlib"), Tool(CTD, "ctd")),
        *(tool_from(program, "validator") for program in (python(CHECK + "exit(42)"), python(CHECK), CTD)),
    ],
)
def test_each_convention(runner, validator):
    reasons = validate(runner, [validator], b"10\n", b"11\n", b"x\n", b"", b"1\n")
    assert [reason is None for reason in reasons] == [True, False, False, False, True]


def test_the_reason_says_what_failed(runner):
    assert validate(runner, [Tool(python(CHECK), "testlib")], b"0\n") == ["program.py: line 3: assert 1 <= n <= 10"]
    assert "11" in validate(runner, [Tool(CTD, "ctd")], b"11\n")[0]


def test_a_users_validator_that_accepts_with_42_refuses_with_0(runner):
    validator = tool_from(python("if int(input()) < 9: exit(42)"), "validator")
    assert [reason is None for reason in validate(runner, [validator], b"8\n", b"9\n")] == [True, False]


def test_arguments_are_passed(runner):
    validator = Tool(python("import sys; assert int(input()) <= int(sys.argv[1])"), "testlib", ("7",))
    assert [reason is None for reason in validate(runner, [validator], b"7\n", b"8\n")] == [True, False]


@pytest.mark.parametrize("crash", ["undefined_name", "__import__('ctypes').string_at(0)"])
def test_a_crash_is_an_error_unless_another_validator_refuses_the_input(runner, crash):
    fragile = Tool(python(f"if int(input()) > 8: {crash}"), "testlib")
    assert "input.ctd" in validate(runner, [fragile, Tool(CTD, "ctd")], b"11\n")[0]
    with pytest.raises(Fault, match=r"the validator program\.py failed"):
        validate(runner, [fragile, Tool(CTD, "ctd")], b"9\n")


@pytest.mark.parametrize(
    ("validator", "message"),
    [
        (Tool(python("def"), "icpc"), "does not compile"),
        (Tool(Program("INT(1,", ".ctd"), "ctd"), "cannot be read as Checktestdata"),
        (Tool(Program("", ".unheard-of"), "icpc"), "cannot run here"),
        (Tool(python("len(map(int, input())); exit(42)"), "icpc"), "does not accept the problem's own test 1"),
    ],
)
def test_a_validator_that_cannot_work_calls_nothing_illegal(runner, validator, message):
    with pytest.raises(UserError, match=message):
        validate(runner, [validator], b"5\n")


def test_a_python_2_validator_runs_as_such_or_says_what_is_missing(runner):
    validator = Tool(python("print 'checking'\nassert int(raw_input()) / 2 == 2\nexit(42)"), "icpc")
    try:
        legal = [reason is None for reason in validate(runner, [validator], b"5\n", b"6\n")]
    except UserError as error:
        assert "python2" in str(error)
    else:
        assert legal == [True, False]
