import json
from dataclasses import replace

import pytest
from rich.console import Console
from support.judges import judge_for, python

from countercase.cli.judge_table import render
from countercase.commands.judge import judge
from countercase.errors import UserError
from countercase.judging.submissions import with_derived_time_limit
from countercase.problem.model import Comparison, Limits, Program, Submission, Verdict

RIGHT, WRONG = "print(2 * int(input()))", "print(int(input()) ** 2)"
PAIRS = [(b"2\n", b"4\n"), (b"3\n", b"6\n")]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "test").mkdir()
    (tmp_path / "statement.md").write_text("# Double\n\nPrint twice n.\n")
    for name, (input, answer) in zip("ab", PAIRS, strict=True):
        (tmp_path / f"test/{name}.in").write_bytes(input)
        (tmp_path / f"test/{name}.out").write_bytes(answer)
    (tmp_path / "right.py").write_text(RIGHT)
    (tmp_path / "[red]wrong.py").write_text(WRONG)
    return tmp_path


def package(runner, *submissions, **parts):
    shipped = tuple(Submission(program, frozenset({Verdict(verdict)})) for program, verdict in submissions)
    return judge_for(runner, *PAIRS, submissions=shipped, **parts)


def test_the_table_and_the_first_failure(cli, folder):
    done = cli("judge", ".", "right.py", "[red]wrong.py", cwd=folder)
    heading, _, right, wrong, note = done.stdout.splitlines()
    assert done.returncode == 1
    assert "2 s (default)" in heading
    assert right.split()[:3] + right.split()[-2:] == ["right.py", "AC", "2/2", "AC", "AC"]
    assert wrong.split()[:3] + wrong.split()[-2:] == ["[red]wrong.py", "WA", "1/2", "AC", "WA"]
    assert note.endswith("line 1, token 1: expected '6', found '9'")


def test_json(cli, folder):
    done = cli("judge", ".", "right.py", "--json", cwd=folder)
    (program,) = json.loads(done.stdout)["programs"]
    assert (done.returncode, program["name"], program["verdict"], program["score"]) == (0, "right.py", "AC", 100)


def test_no_program_and_no_submissions(runner, folder):
    with pytest.raises(UserError, match="name a program"):
        judge(folder, runner=runner)


def test_exact_spaces_on_request(runner, folder):
    spaced = python("print(2 * int(input()), '')")
    assert judge(folder, spaced, runner=runner).exit_status == 0
    assert judge(folder, spaced, exact_spaces=True, runner=runner).exit_status == 1


def test_a_difference_is_undecided_where_many_answers_are_right_until_a_checker_is_given(runner):
    problem = judge_for(runner, *PAIRS, comparison=Comparison(many_answers=True)).problem
    checker = python("import sys; assert int(open(sys.argv[2]).read()) > 3")
    assert judge(problem, python(WRONG), runner=runner).exit_status == 3
    assert judge(problem, python(WRONG), checker=checker, runner=runner).exit_status == 0


def test_a_hundred_tests_fit_a_narrow_terminal(runner):
    problem = judge_for(runner, *PAIRS * 50).problem
    console = Console(width=80, record=True)
    render(console, judge(problem, python(WRONG, "some/long/path/wrong.py"), runner=runner))
    text = console.export_text()
    assert text.count(".W.W.W.W.W") == 10
    assert len(text.splitlines()) < 12


def test_submissions_are_held_to_their_promises(runner):
    kept = [(python(RIGHT), "AC"), (python(WRONG), "WA"), (Program("", ".unheard-of"), "AC")]
    result = judge(package(runner, *kept).problem, runner=runner)
    assert [program.kept for program in result.programs] == [True, True, None]
    assert ".unheard-of" in result.programs[2].skipped
    assert result.exit_status == 0
    for broken in [(python(RIGHT), "WA"), (python(WRONG), "AC"), (python(WRONG), "TLE")]:
        assert judge(package(runner, broken).problem, runner=runner).exit_status == 1


def test_the_submission_behind_a_limit_that_is_too_loose_is_named(runner):
    shipped = [(python(RIGHT, "slowest.py"), "AC"), (python(RIGHT, "too_fast.py"), "TLE")]
    problem = package(runner, *shipped, limits=Limits(defaulted=("time",)), time_multiplier=5).problem
    console = Console(record=True)
    render(console, judge(problem, runner=runner))
    text = console.export_text()
    assert "too_fast.py: its folder promises TLE, but it gets AC" in text
    assert "The time limit follows from slowest.py" in text


def test_a_package_without_a_time_limit_gets_one_from_its_accepted_submissions(runner):
    slow = python("import time\nwhile time.process_time() < 0.1: pass\n" + RIGHT)
    unlimited = package(runner, (slow, "AC"), limits=Limits(defaulted=("time",)), time_multiplier=50)
    result = judge(unlimited.problem, runner=runner)
    slowest = max(test.time for test in result.programs[0].tests)
    assert result.time_limit_derived
    assert 50 * slowest <= result.limits.time < 50 * slowest + 1
    assert with_derived_time_limit(unlimited).problem.limits == result.limits
    assert judge(unlimited.problem, time_limit=7, runner=runner).limits.time == 7
    assert not judge(replace(unlimited.problem, time_multiplier=None), runner=runner).time_limit_derived
