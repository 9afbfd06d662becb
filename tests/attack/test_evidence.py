"""When a finding is `broken`, when it is `suspect`, and when it is nothing."""

from dataclasses import replace

import pytest
from support.problems import ARRAY, cpp, problem_with, python

import countercase
from countercase.attack.arena import Arena
from countercase.attack.case import Case
from countercase.attack.explorer import Explorer
from countercase.attack.feedback import Seen
from countercase.attack.findings import examine
from countercase.attack.leads import Leads
from countercase.judging.judge import Judge
from countercase.problem.model import Comparison, Limits, Statement, Test

NUMBER = 's.int("n", 1, 100)'
ECHO = python("print(input())", "echo")
WRONG_ON_7 = python("n = int(input()); print(n + (n == 7))")
CRASH_ON_7 = python("n = int(input())\nprint(n + 0 // (n - 7))")
PROBLEM = problem_with(NUMBER, "5\n", "5\n")


@pytest.fixture
def hack(runner):
    return lambda problem, candidate, **options: countercase.hack(
        problem, candidate, **{"budget": 60, "runner": runner, **options}
    )


def test_a_right_program_survives_and_is_not_called_correct(hack):
    result = hack(PROBLEM, python("print(int(input()))"), ref=[ECHO])
    assert (result.status, result.verdict, result.generator) == ("survived", "AC", None)
    assert result.runs == result.compared == 100
    assert "does not prove" in result.diagnosis


def test_a_skipped_sentence_makes_a_finding_suspect_and_is_quoted(hack):
    result = hack(problem_with(NUMBER, "5\n", "5\n", skipped=["n is lucky."]), WRONG_ON_7, ref=[ECHO])
    assert (result.status, result.input, result.legal.strength) == ("suspect", b"7\n", "weak")
    assert "n is lucky." in result.legal.reason


def test_a_references_strange_answer_marks_an_input_as_breaking_a_skipped_promise(hack):
    problem = problem_with(NUMBER, "5\n", "5\n", skipped=["An answer exists."])
    reference = python("n = int(input()); print(-10**9 if n == 3 else n)")
    assert hack(problem, WRONG_ON_7, ref=[reference]).input == b"7\n"


def test_a_crash_needs_no_reference_and_names_its_line(hack):
    result = hack(PROBLEM, CRASH_ON_7)
    assert (result.status, result.verdict, result.input) == ("broken", "RE", b"7\n")
    assert "ZeroDivisionError" in result.diagnosis
    assert "line 2: print(n + 0 // (n - 7))" in result.diagnosis
    assert "The nearest input that passes: 6" in result.diagnosis


def test_a_crash_that_the_reference_shares_is_only_suspect(hack):
    assert hack(PROBLEM, CRASH_ON_7, ref=[python("n = int(input()); assert n != 7; print(n)")]).status == "suspect"


def test_a_crash_that_depends_on_pythons_version_is_only_suspect(hack):
    result = hack(PROBLEM, python("n = int(input()); str(10 ** (n * 50)); print(n)"))
    assert (result.status, result.input) == ("suspect", b"86\n")


def test_a_program_that_does_not_compile_is_broken_without_an_input(hack):
    result = hack(PROBLEM, python("print("))
    assert (result.status, result.verdict, result.generator) == ("broken", "CE", None)


def test_an_endless_loop_and_a_memory_hog_are_found_on_small_inputs(hack):
    problem = replace(PROBLEM, limits=Limits(time=0.3, memory=64))
    looping = hack(problem, python("n = int(input())\nwhile n == 9: pass\nprint(n)"))
    hog = hack(
        replace(problem, limits=Limits(5, 64)), python("n = int(input()); x = b'x' * (n == 9 and 10**8); print(n)")
    )
    assert [(r.status, r.verdict, r.input) for r in (looping, hog)] == [
        ("broken", "TLE", b"9\n"),
        ("broken", "MLE", b"9\n"),
    ]


def test_another_answer_is_never_broken_where_many_are_right(hack):
    problem = replace(PROBLEM, comparison=Comparison(many_answers=True))
    assert hack(problem, WRONG_ON_7, ref=[ECHO]).status == "survived"
    assert hack(problem, python("n = int(input()); print(-1 if n == 7 else n)"), ref=[ECHO]).status == "suspect"


def test_two_answers_on_either_side_of_the_truth_are_both_right(hack):
    problem = replace(PROBLEM, comparison=Comparison(absolute_tolerance=0.1))
    assert (
        hack(problem, python("print(int(input()) + 0.09)"), ref=[python("print(int(input()) - 0.09)")]).status
        == "survived"
    )


def test_references_that_disagree_are_no_oracle(hack):
    assert hack(PROBLEM, ECHO, ref=[WRONG_ON_7, python("print(int(input()))")]).status == "survived"


def test_a_reference_that_is_slow_on_large_inputs_is_normal(hack):
    slow = python("n = int(input())\nwhile n > 98: pass\nprint(n)")
    result = hack(replace(PROBLEM, limits=Limits(time=0.2)), ECHO, ref=[slow])
    assert (result.status, result.runs - result.compared) == ("survived", 2)


def test_a_validator_outranks_the_spec(hack):
    validator = python("import sys; sys.exit(43 if int(input()) == 7 else 42)")
    assert hack(PROBLEM, WRONG_ON_7, ref=[ECHO], validator=validator).status == "survived"


def test_inputs_on_which_the_problems_own_tools_fail_are_passed_over(hack):
    validator = python("import sys\nn = int(input())\nwhile n == 7: pass\nsys.exit(42)")
    assert hack(PROBLEM, WRONG_ON_7, ref=[ECHO], validator=validator).status == "survived"
    checker = python(
        "import sys\nanswer = int(open(sys.argv[2]).read())\nassert answer != 7\n"
        "sys.exit(42 if int(input()) == answer else 43)"
    )
    result = hack(PROBLEM, WRONG_ON_7, ref=[ECHO], checker=checker)
    assert result.status == "survived"
    assert "The checker failed on 1 input" in result.diagnosis


def test_a_generator_and_a_validator_need_no_statement(hack):
    problem = replace(PROBLEM, spec_source=None, statement=Statement())
    generator = python("import sys; print(int(sys.argv[1]) % 1000 + 5000)")
    validator = python("import sys; sys.exit(42 if 1 <= int(input()) <= 10**4 else 43)")
    wrong = python("print(min(int(input()), 4321))")
    result = hack(problem, wrong, ref=[ECHO], gen=generator, validator=validator)
    assert result.status == "broken"
    assert 4321 < int(result.input) <= 5999
    assert hack(problem, wrong, ref=[ECHO], gen=generator).status == "suspect"


def test_a_failure_that_does_not_replay_is_suspect(runner):
    # Only a warm interpreter has the hash seed 0.
    flaky = python("import sys; print(int(input()) + (sys.flags.hash_randomization == 0))")
    outcome = examine(Arena(Judge(PROBLEM, runner), references=[ECHO]), flaky, b"7\n")
    assert outcome.status == "suspect"
    assert "not in a second run" in outcome.diagnosis


def test_stray_whitespace_in_a_given_input_breaks_nothing(runner):
    outcome = examine(Arena(Judge(PROBLEM, runner)), python("assert input() == '7'; print(7)"), b"7 \r\n")
    assert outcome.status == "survived"


def test_a_saved_test_is_no_proof_of_legality(runner):
    problem = replace(PROBLEM, tests=(*PROBLEM.tests, Test("hack-001", b"0\n", b"0\n", official=False)))
    assert Arena(Judge(problem, runner)).legality([b"0\n"])[0].strength == "refuted"


def test_the_same_seed_tries_the_same_inputs_in_the_same_order(runner):
    def inputs(seed):
        problem = problem_with(ARRAY.replace("100000", "300"), "1\n1\n", "1\n")
        explorer, tried = Explorer(Arena(Judge(problem, runner)), [ECHO], seed, 48), []
        for _ in range(30):
            cases = explorer.draw(turn := explorer.schedule.next_turn())
            explorer.learn(turn, [Seen(case, case.data[-2:]) for case in cases])
            tried += [case.data for case in cases]
        return tried

    assert inputs(1) == inputs(1) != inputs(2)


def test_output_of_a_form_that_the_statement_does_not_allow_is_a_lead(hack):
    result = hack(PROBLEM, python("n = int(input()); print(None if n == 7 else n)"))
    assert (result.status, result.input) == ("suspect", b"7\n")
    assert "'None'" in result.diagnosis


def leads(problem, candidate, runner):
    return Leads(Arena(Judge(problem, runner)), candidate)


def test_an_answer_that_changes_between_runs_is_a_lead(runner):
    [seen] = leads(PROBLEM, python("import os; print(os.urandom(8).hex())"), runner).unsteady([Case(b"7\n")], None)
    assert "from run to run" in seen.wrong.reason


def test_state_left_from_one_case_for_the_next_is_a_lead(runner):
    problem = problem_with('s.cases(s.size("t", 1, 9), lambda _: s.int("x", 1, 9))', "1\n1\n", "1\n")
    leaking = python("best = 0\nfor _ in range(int(input())): best = max(best, int(input())); print(best)")
    rising, falling = leads(problem, leaking, runner).leaky([Case(b"2\n1\n2\n"), Case(b"2\n2\n1\n")], None)
    assert rising.wrong is None
    assert "stands alone" in falling.wrong.reason


def test_a_checked_build_names_the_line_of_undefined_behaviour(runner):
    overflowing = cpp('int n; scanf("%d", &n);\nint big = n * 100000000;\nprintf("%d", big / 100000000);')
    fine, seen = leads(PROBLEM, overflowing, runner).checked([Case(b"2\n"), Case(b"99\n")], None)
    assert (fine.wrong, seen.wrong.strength) == (None, "weak")
    assert "signed integer overflow" in seen.wrong.reason
    assert "int big = n * 100000000;" in seen.wrong.reason
