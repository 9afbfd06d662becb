"""The search's feedback, its extremes and its budgets."""

import subprocess
import sys

import pytest
from support.problems import cpp, problem_with, python
from support.running import needs_cpp

import countercase
from countercase import UserError
from countercase.attack.fast_path import FastPath
from countercase.inputs.engine.styles import LARGEST, Hints, Recipe
from countercase.inputs.spec import Spec

SUM = python("input(); print(sum(map(int, input().split())))")
ARRAY = problem_with('n = s.size("n", 1, 10**5); s.newline(); s.ints("a", n, 1, 10**6)', "2\n1 2\n", "3\n")
SMALL = problem_with('s.ints("a", 6, 0, 9)', "0 0 0 0 0 0\n", "0\n")
READ_SIX = 'int a[6]; for (int &x : a) scanf("%d", &x);'
ZERO = cpp(f'{READ_SIX} puts("0");')


@needs_cpp
def test_coverage_leads_through_nested_conditions(runner):
    steps = "".join(f"if (a[{at}] == {digit}) {{ seen = {at}; " for at, digit in enumerate((7, 3, 8, 2, 6, 4)))
    hidden = cpp(f'{READ_SIX} volatile int seen = 0; {steps} {"}" * 6} printf("%d", seen == 5);')
    result = countercase.hack(SMALL, hidden, ref=[ZERO], runs=30_000, runner=runner)
    assert (result.status, result.input) == ("broken", b"7 3 8 2 6 4\n")


@needs_cpp
def test_a_fault_of_the_fast_path_is_no_finding(runner):
    # Only a search build has this hook.
    source = (
        'extern "C" void __sanitizer_cov_trace_pc() __attribute__((weak));\n'
        + cpp(f'{READ_SIX} printf("%d", a[0] && __sanitizer_cov_trace_pc);').source
    )
    result = countercase.hack(SMALL, countercase.Program(source, ".cpp"), ref=[ZERO], runs=400, runner=runner)
    assert result.status == "survived"


@needs_cpp
def test_a_value_that_the_program_compares_is_tried(runner):
    # The number is in no source, statement or sample.
    source = 'int x; scanf("%d", &x); volatile int factor = 7919; printf("%d", x == factor * factor + factor);'
    problem, zero = problem_with('s.int("x", 1, 10**9)', "1\n", "0\n"), cpp('puts("0");')
    assert countercase.hack(problem, cpp(source), ref=[zero], runs=10_000, runner=runner).input == b"62718480\n"


RARELY = "a[0] == 7 && a[1] > 7"
READ_SIX_IN_PYTHON = "a = list(map(int, input().split()))\n"
UNUSUAL = {
    "state that would convict": (python("import os; print(os.getenv('n', 0)); os.environ['n'] = '1'"), "survived"),
    "state that would acquit": (
        python(f"import os\n{READ_SIX_IN_PYTHON}print(vars(os).get('n', int(a[0] == 7 < a[1]))); os.n = 0"),
        "broken",
    ),
    "a script that forks": (
        python(f"import os\n{READ_SIX_IN_PYTHON}os.wait() if os.fork() else print(int(a[0] == 7 < a[1]))"),
        "broken",
    ),
    "a script's clock": (
        python("import time; input(); print(int(time.process_time() > 0.1))"),
        "survived",
    ),
    "a fork": (
        cpp(f'{READ_SIX} if (fork()) wait(0); else printf("%d", {RARELY});', "unistd.h", "sys/wait.h"),
        "broken",
    ),
    "the clock": (
        cpp(f'clock_t began = clock(); {READ_SIX} printf("%d", clock() < began);', "ctime"),
        "survived",
    ),
    "uninitialised memory": (
        cpp(
            f"""{READ_SIX} volatile int *volatile old = new int[50]; old[9] = {RARELY}; delete[] old;
            int *volatile reused = new int[50]; printf("%d", reused[9]);"""
        ),
        "broken",
    ),
}


@needs_cpp
@pytest.mark.parametrize("name", UNUSUAL)
def test_the_fast_paths_change_no_verdict(runner, monkeypatch, name):
    program, status = UNUSUAL[name]
    runs = 3000 if status == "broken" else 300
    fast = countercase.hack(SMALL, program, ref=[ZERO], runs=runs, runner=runner)
    monkeypatch.setattr(FastPath, "open", lambda _, is_timed: None)
    plain = countercase.hack(SMALL, program, ref=[ZERO], runs=runs, runner=runner)
    assert fast.status == plain.status == status


def test_many_small_cases_are_packed_and_the_failing_one_comes_out(runner):
    spec = 't = s.size("t", 1, 10**4); s.cases(t, lambda _: s.ints("a", 4, 0, 9))'
    source = "for _ in range(int(input())): print(int(sum(int(x) ** 3 for x in input().split()) == {}))"
    problem, wrong, right = (
        problem_with(spec, "1\n0 0 0 0\n", "0\n"),
        source.format("2 * 7**3 + 2 * 5**3"),
        source.format(-1),
    )
    result = countercase.hack(problem, python(wrong), ref=[python(right)], runs=600, runner=runner)
    assert result.input == b"1\n5 5 7 7\n"


def test_a_budget_in_inputs_is_kept_and_repeats(runner):
    zero = python("print(0)")
    first, second = (countercase.hack(SMALL, zero, ref=[zero], runs=300, seed=4, runner=runner) for _ in range(2))
    assert (first.status, first.runs) == ("survived", 300)
    assert second.tried == first.tried


def test_a_budget_of_no_inputs_is_refused():
    with pytest.raises(UserError, match="--runs must be at least 1"):
        countercase.hack(SMALL, SUM, runs=0)


def test_the_most_test_cases_are_tried_early(runner):
    spec = 't = s.size("t", 1, 10**4); s.cases(t, lambda _: s.int("x", 1, 9))'
    program = python("t = int(input())\nassert t < 10**4\nfor _ in range(t): print(input())")
    assert countercase.hack(problem_with(spec, "1\n1\n", "1\n"), program, runs=300, runner=runner).status == "broken"


def test_an_overflowing_sum_ends_on_equal_numbers(runner):
    wrapping = python("input(); print(sum(map(int, input().split())) % 2**31)")
    result = countercase.hack(ARRAY, wrapping, ref=[SUM], budget=60, runner=runner)
    assert result.status == "broken"
    assert len(set(result.input.split()[1:])) == 1


def test_too_much_memory_is_not_shrunk_until_it_only_just_fails(runner):
    problem = problem_with('s.int("n", 1, 900)', "1\n", "1\n")
    greedy = python("print((b'\\1' * (int(input()) << 20))[0])")
    result = countercase.hack(problem, greedy, input=b"900\n", memory_limit=32, runner=runner)
    assert (result.verdict, result.input) == ("MLE", b"900\n")


def interrupting(at):
    def progress(line):
        if line.startswith(at):
            raise KeyboardInterrupt

    return progress


def test_ctrl_c_reports_the_best_finding_so_far(runner):
    wrong = python("input(); a = list(map(int, input().split())); print(sum(a[:40]))")
    result = countercase.hack(ARRAY, wrong, ref=[SUM], budget=60, runner=runner, progress=interrupting("Shrinking"))
    assert result.status == "broken"
    assert int(result.input.split()[0]) > 40


def test_ctrl_c_before_any_finding_is_no_verdict(runner):
    with pytest.raises(KeyboardInterrupt):
        countercase.hack(ARRAY, SUM, ref=[SUM], runner=runner, progress=interrupting("Searching"))


def test_the_bounds_decide_the_largest_size():
    spec = Spec('def spec(s):\n    s.ints("a", s.size("n", 1, 4 * 10**6), 0, 1)', None)
    [data] = spec.generate([Recipe(0, LARGEST, True, 1, "lowest", "equal")])
    assert data.startswith(b"4000000 ")


def test_a_generator_carries_only_what_it_needs():
    spec, recipe = Spec('def spec(s):\n    s.ints("a", 9, 1, 99)', None), Recipe(3)
    generator = spec.generator(recipe, Hints())
    assert len(generator) < 28_000
    assert [subprocess.run([sys.executable, "-c", generator], capture_output=True).stdout] == spec.generate([recipe])


@pytest.mark.parametrize(
    ("ending", "reason"), [("7", None), ("8", "the last is 7"), ("70", "outside"), ("", "70000 values of a")]
)
def test_a_long_array_is_checked_like_a_short_one(ending, reason):
    spec = Spec('def spec(s):\n    s.require(s.ints("a", 70_000, 1, 9)[-1:] == [7], "the last is 7")', None)
    [why] = spec.validate([f"{'1 ' * 69_999}{ending}\n".encode()])
    assert why is None if reason is None else reason in why
